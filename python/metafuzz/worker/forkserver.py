"""The fork server: forks a child per request, records how it ends, and leaves none behind.

docs/contributing/worker-protocol.md describes the requests.
"""

import contextlib
import ctypes
import os
import select
import signal
import socket
from collections.abc import Callable
from typing import NamedTuple, NoReturn

from metafuzz.worker import isolation, progress

PR_SET_PDEATHSIG = 1
LIBC = ctypes.CDLL(None)

Service = Callable[[str, socket.socket, memoryview], None]


class Child(NamedTuple):
    """A child's socket and progress page. The server keeps them, to report how the child ends."""

    channel: socket.socket
    page: memoryview


class ForkServer:
    """For each message on the control socket, calls `prepare`, and then `serve` in a new child."""

    def __init__(self, control: int, serve: Service, prepare: Callable[[str], None]) -> None:
        self.control = socket.socket(fileno=control)
        self.serve = serve
        self.prepare = prepare
        self.children: dict[int, Child] = {}
        self.wakeup, self.waker = socket.socketpair()
        self.poll = select.poll()

    def run(self) -> NoReturn:
        """Serves until the control socket closes."""
        self.waker.setblocking(False)
        signal.set_wakeup_fd(self.waker.fileno())
        signal.signal(signal.SIGCHLD, lambda *_: None)
        self.poll.register(self.control, select.POLLIN)
        self.poll.register(self.wakeup, select.POLLIN)
        while True:
            # One event at a time, since handling it may close or reuse the next one's descriptor.
            descriptor, _ = self.poll.poll()[0]
            if descriptor == self.control.fileno():
                self.accept()
            elif descriptor == self.wakeup.fileno():
                self.wakeup.recv(4096)
                self.reap()
            else:
                self.kill_abandoned(descriptor)

    def accept(self) -> None:
        """Forks the child that the next message asks for."""
        role, descriptors, _, _ = socket.recv_fds(self.control, 64, 2)
        if not role:
            self.stop()
        child = Child(socket.socket(fileno=descriptors[0]), progress.attach(descriptors[1]))
        os.close(descriptors[1])
        self.prepare(role.decode())
        parent = os.getpid()
        pid = os.fork()
        if pid == 0:
            self.become_child(role.decode(), child, parent)
        self.children[pid] = child
        self.poll.register(child.channel, select.POLLHUP)

    def become_child(self, role: str, child: Child, parent: int) -> NoReturn:
        """Drops what belongs to the parent, and serves."""
        try:
            LIBC.prctl(PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)
            signal.set_wakeup_fd(-1)
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            signal.signal(signal.SIGINT, signal.SIG_DFL)
            others = [other.channel for other in self.children.values()]
            for inherited in (self.control, self.wakeup, self.waker, *others):
                inherited.close()
            isolation.silence_output()
            if os.getppid() == parent:
                self.serve(role, child.channel, child.page)
        except Exception:
            # A kernel's exception is an answer, so this is a fault of the worker and not of a call.
            child.page[progress.CALL] = progress.UNSET
        finally:
            os._exit(0)

    def reap(self) -> None:
        """Tells the clients of the children that have ended."""
        for pid in list(self.children):
            ended, status = os.waitpid(pid, os.WNOHANG)
            if ended:
                self.report_exit(pid, status)

    def kill_abandoned(self, descriptor: int) -> None:
        """Ends the child whose client has gone, even if it is stuck in a kernel."""
        for pid, child in self.children.items():
            if child.channel.fileno() == descriptor:
                os.kill(pid, signal.SIGKILL)
        self.poll.unregister(descriptor)

    def report_exit(self, pid: int, status: int) -> None:
        """Records the status before hanging up, so that the client finds it."""
        channel, page = self.children.pop(pid)
        page[progress.WAIT_STATUS] = status
        with contextlib.suppress(KeyError):
            self.poll.unregister(channel)
        channel.shutdown(socket.SHUT_RDWR)
        channel.close()

    def stop(self) -> NoReturn:
        """Ends every child, and exits without PyTorch's slow teardown."""
        for pid in self.children:
            os.kill(pid, signal.SIGKILL)
        for pid in self.children:
            os.waitpid(pid, 0)
        os._exit(0)
