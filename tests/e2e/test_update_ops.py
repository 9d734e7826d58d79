"""scripts/update-ops, on a copy of the op table."""

import shutil

TABLE = "core/tensor/aten_ops.tsv"


def test_keeps_facts_and_gives_them_to_new_overloads(metafuzz, root, tmp_path, torch_python):
    def read_rows(folder):
        lines = (folder / TABLE).read_text().splitlines()
        return {line.split("\t")[0]: line.split("\t") for line in lines}

    # The family and the facts that each of these gets if the table lacks it.
    new = {
        "aten.empty_like.out": ["", "arbitrary_contents"],
        "aten.resize_as_.default": ["", "arbitrary_contents"],
        "aten.all.dims": ["", ""],
        "aten.native_dropout.out": ["", "undeclared_alias"],  # its other overload is `jagged`
        "aten.instance_norm.default": ["", "writes=running_mean,writes=running_var"],
    }
    before = read_rows(root)
    for name in ("scripts", "core/tensor"):
        (tmp_path / name).mkdir(parents=True)
    kept = ("\t".join(row) + "\n" for name, row in before.items() if name not in new)
    (tmp_path / TABLE).write_text("".join(kept))
    script = shutil.copy(root / "scripts/update-ops", tmp_path / "scripts")

    metafuzz.sibling(torch_python)(script)

    after = read_rows(tmp_path)
    for name, (_, family, _, facts, _) in before.items():
        assert [after[name][1], after[name][3]] == new.get(name, [family, facts]), name
