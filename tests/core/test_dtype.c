// Loading and storing elements. The stated values are those of PyTorch 2.14 on x86.
#include "tests/support/test.h"

#include <math.h>

#include "core/tensor/minifloat.h"

static const mf_dtype minifloats[] = {MF_F16,        MF_BF16,       MF_F8E4M3FN, MF_F8E5M2,
                                      MF_F8E4M3FNUZ, MF_F8E5M2FNUZ, MF_F8E8M0FNU};

static void every_minifloat_survives_a_round_trip(void **state) {
    (void)state;
    for (int i = 0; i < MF_COUNT(minifloats); i++) {
        mf_dtype dtype = minifloats[i];
        double largest = 0;
        for (uint32_t bits = 0; bits < 1U << (8 * mf_dtypes[dtype].size); bits++) {
            float value = mf_minifloat_decode(dtype, bits);
            uint32_t again = mf_minifloat_encode(dtype, value);
            assert_true(isnan(value) ? isnan(mf_minifloat_decode(dtype, again)) : again == bits);
            largest = isfinite(value) ? fmax(largest, value) : largest;
        }
        assert_true(largest == mf_dtypes[dtype].largest);
        uint32_t one = mf_minifloat_encode(dtype, 1);
        assert_true(mf_minifloat_decode(dtype, one + 1) - 1 == mf_dtypes[dtype].epsilon);
    }
}

static void every_tie_goes_to_the_even_neighbour(void **state) {
    (void)state;
    for (int i = 0; minifloats[i] != MF_F8E8M0FNU; i++) { // which has no mantissa to be even
        mf_dtype dtype = minifloats[i];
        uint32_t top = mf_minifloat_encode(dtype, (float)mf_dtypes[dtype].largest);
        for (uint32_t bits = 0; bits < top; bits++) {
            double low = mf_minifloat_decode(dtype, bits);
            float tie = (float)((low + mf_minifloat_decode(dtype, bits + 1)) / 2);
            assert_int_equal(mf_minifloat_encode(dtype, tie), bits + bits % 2);
            assert_int_equal(mf_minifloat_encode(dtype, nextafterf(tie, 0)), bits);
            assert_int_equal(mf_minifloat_encode(dtype, nextafterf(tie, INFINITY)), bits + 1);
        }
    }
}

static void conversions_at_the_edges(void **state) {
    (void)state;
    static const struct {
        mf_dtype dtype;
        double given, stored;
    } rows[] = {
        {MF_F16, 65519, 65504},
        {MF_F16, 65520, INFINITY},
        {MF_F16, 0.1, 0x1.998p-4},
        {MF_BF16, 0.1, 0x1.9ap-4},
        {MF_F8E4M3FN, 1e9, 448},
        {MF_F8E4M3FN, -INFINITY, -448},
        {MF_F8E5M2, 1e9, INFINITY},
        {MF_F8E4M3FNUZ, 1e9, NAN},
        {MF_B8, NAN, 1},
        {MF_B8, 0.1, 1},
        {MF_U8, -1.5, 255},
        {MF_U8, 3000000005, 5},
        {MF_I8, -129, 127},
        {MF_I8, 3000000005, 0},
        {MF_I16, 70000, 4464},
        {MF_I32, 3e9, INT32_MIN},
        {MF_I32, NAN, INT32_MIN},
        {MF_I64, INFINITY, -0x1p63},
    };
    for (int i = 0; i < MF_COUNT(rows); i++) {
        double stored = mf_scalar_to_real(mf_convert(rows[i].dtype, mf_scalar_real(rows[i].given)));
        if (isnan(rows[i].stored) ? !isnan(stored) : stored != rows[i].stored)
            fail_msg("%g as %s gave %g", rows[i].given, mf_dtypes[rows[i].dtype].name, stored);
    }
    assert_int_equal(mf_convert(MF_I32, mf_scalar_int(((int64_t)1 << 32) + 7)).integer, 7);
    assert_true((uint64_t)mf_convert(MF_U64, mf_scalar_real(1e19)).integer ==
                10000000000000000000U);
}

static void an_element_stays_in_its_bytes(void **state) {
    (void)state;
    for (mf_dtype dtype = 0; (int)dtype < MF_DTYPE_COUNT; dtype++) {
        const mf_dtype_traits *traits = &mf_dtypes[dtype];
        unsigned char bytes[20];
        memset(bytes, 0xaa, sizeof bytes);
        mf_store(dtype, bytes + 1, mf_scalar_complex(1, -2));
        assert_true(bytes[0] == 0xaa && bytes[1 + traits->size] == 0xaa);
        mf_scalar loaded = mf_load(dtype, bytes + 1);
        assert_int_equal(loaded.category, traits->category);
        assert_true(mf_scalar_to_real(loaded) == 1);
        assert_true(loaded.imaginary == (traits->category == MF_COMPLEX ? -2 : 0));
        mf_dtype named;
        assert_true(mf_dtype_from_name(traits->name, &named) && named == dtype);
        assert_true(mf_dtype_from_torch_name(traits->torch_name, &named) && named == dtype);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_minifloat_survives_a_round_trip),
        cmocka_unit_test(every_tie_goes_to_the_even_neighbour),
        cmocka_unit_test(conversions_at_the_edges),
        cmocka_unit_test(an_element_stays_in_its_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
