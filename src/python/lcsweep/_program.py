"""Starts the program, passes on what it says, and turns its failures into exceptions."""
from __future__ import annotations

import codecs
import fcntl
import linecache
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
from typing import IO, TYPE_CHECKING, Any, Callable, Mapping, Sequence, Union

if TYPE_CHECKING:
    from ._results import Results

PathLike = Union[str, "os.PathLike[str]"]

PREFIX = "lcsweep: "
STOPPED = 75
SECONDS_TO_STOP = 20  # a stop takes a moment, unless the program is stuck in someone's import

# Defaults for ranks on this machine; the user's own settings win.
LAUNCHER_SETTINGS = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",  # the only user of many containers
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_orte_execute_quiet": "1",  # the program's own message says what failed
    "HWLOC_COMPONENTS": "-pci,-linuxio,-opencl,-gl",  # or it surveys every device
    "OMPI_MCA_plm": "isolated",  # or it looks for ssh
    "OMPI_MCA_hwloc_base_binding_policy": "none",  # or two notebooks share the same cores
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "PRTE_MCA_hwloc_default_binding_policy": "none",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
}


class Error(RuntimeError):
    """The program failed. If only some cells did, `results` has the others."""

    results: Results | None = None


class InputError(Error, ValueError):
    """An argument, the sweep or the data is wrong."""


class Stopped(Error):
    """A time limit or a signal stopped the run. The same call continues it."""


class Interrupted(KeyboardInterrupt):
    """The user stopped the run. `results` has the finished cells, if the file was started."""

    results: Results | None = None


def tell(line: str) -> None:
    print(line, file=sys.stderr)


def find_program() -> str:
    name = os.environ.get("LCSWEEP") or "lcsweep"
    path = shutil.which(name)
    if path is None:
        raise Error(f"cannot find the program {name}; install lcsweep, and put it on PATH or set "
                    "LCSWEEP to its path")
    return path


def as_options(options: Mapping[str, Any]) -> list[str]:
    """by_size=True gives --by-size, a list repeats its option, and a dict gives KEY=VALUE."""
    words = []
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        if isinstance(value, Mapping):
            value = [f"{key}={as_word(item)}" for key, item in value.items()]
        elif name.endswith("_range") and isinstance(value, (list, tuple)):
            value = "..".join("" if end is None else str(end) for end in value)
        if value is True:
            words.append(flag)
        elif value is not None and value is not False:
            words += [f"{flag}={item}" for item in
                      (value if isinstance(value, (list, tuple)) else [value])]
    return words


def as_word(value: Any) -> str:
    if isinstance(value, (list, tuple, range)):
        return ",".join(map(as_word, value))
    return str(value).lower() if isinstance(value, bool) else str(value)


def failure(status: int, messages: str) -> Error:
    message = re.sub(f"(?m)^{PREFIX}", "", messages).strip()
    kind = {2: InputError, STOPPED: Stopped}.get(status, Error)
    return kind(message or f"the program ended with status {status}")


def call(command: str, operands: Sequence[PathLike], options: Mapping[str, Any]) -> tuple[str, str]:
    """Runs a command that needs no ranks, and returns its output and its notes."""
    done = subprocess.run(
        [find_program(), command, *as_options(options), "--", *operands],
        stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", errors="replace")
    if done.returncode != 0:
        raise failure(done.returncode, done.stderr)
    return done.stdout, done.stderr


class Relay:
    """Shows the messages of a run as they come, but keeps back those that an exception will carry:
    the tracebacks of failed cells, and the program's last word."""

    def __init__(self, progress: bool, reword: Callable[[str], str]) -> None:
        self.progress, self.reword = progress, reword
        self.failures = self.last_word = self.unfinished = self.bar = ""
        self.in_failure = False

    def read(self, stream: IO[bytes]) -> None:
        decoder = codecs.getincrementaldecoder("utf-8")("replace")
        while chunk := os.read(stream.fileno(), 1 << 16):
            *pieces, self.unfinished = re.split(r"(?<=\n)|(?=\r)",
                                                self.unfinished + decoder.decode(chunk))
            for piece in filter(None, pieces):
                self.take(piece)
            self.take_bar(self.unfinished)
        self.take(self.unfinished)
        self.unfinished = ""
        self.draw("")

    def take_bar(self, piece: str) -> str:
        """Draws the bar that a piece starts with, and returns the rest."""
        found = re.match(r"\r\x1b\[K(\[[#.]+\] +\d+% +\d+ of \d+ cells(?:, about .*? left)?)?",
                         piece)
        if found:
            self.in_failure = False
            if found[1] and self.progress:
                self.draw(found[1])
        return piece[found.end():] if found else piece

    def draw(self, bar: str) -> None:
        # Notebooks know the carriage return, but not the code that clears a line.
        if bar != self.bar:
            sys.stderr.write("\r" + bar.ljust(len(self.bar)) + ("" if bar else "\r"))
            sys.stderr.flush()
        self.bar = bar

    def take(self, piece: str) -> None:
        line = self.take_bar(piece)
        if self.last_word or line.startswith(PREFIX):
            self.last_word += line
        elif re.match(r"warning: '.*' failed on '", line):
            self.in_failure = True
            self.failures += line.removeprefix("warning: ")
            self.show(line)
        elif self.in_failure:
            self.failures += line
        elif self.progress or not re.match(r"computed \d+ cells|.*: \d+ of \d+ cells to ", line):
            self.show(line)

    def show(self, line: str) -> None:
        if line:
            self.draw("")
            sys.stderr.write(self.reword(line))
            sys.stderr.flush()


def with_sources(traceback: str) -> str:
    """Adds the lines of a notebook's cells, which a worker cannot read."""
    def frame(found: re.Match[str]) -> str:
        source = linecache.getline(found[1], int(found[2])).strip()
        return f"{found[0]}    {source}\n" if source else found[0]

    return re.sub(r'  File "(.*)", line (\d+),? in .*\n(?!    )', frame, traceback)


def launcher_for(ranks: int) -> tuple[list[str], dict[str, str]]:
    if not ranks >= 1:
        raise InputError(f"ranks is {ranks}, but must be 1 or more")
    if ranks == 1:
        return [], {}
    own = shlex.split(os.environ.get("MPIRUN", ""))
    words = own or ["mpirun"]
    if shutil.which(words[0]) is None:
        raise Error(f"cannot find the launcher {words[0]}; set MPIRUN, or use ranks=1")
    settings = dict(LAUNCHER_SETTINGS)
    if own:
        del settings["OMPI_MCA_plm"], settings["HWLOC_COMPONENTS"]  # it may lead to other machines
    return [*words, "-n", str(ranks)], settings


def stop(process: subprocess.Popen[bytes]) -> None:
    """Asks a run to store what is finished and leave."""
    process.send_signal(signal.SIGUSR1)  # the one that launchers pass on without killing
    try:
        process.communicate(timeout=SECONDS_TO_STOP)
    except (subprocess.TimeoutExpired, KeyboardInterrupt):
        os.killpg(process.pid, signal.SIGKILL)  # this loses no stored cell either


def run_sweep(sweep: PathLike, options: Mapping[str, Any], ranks: int, progress: bool,
              variables: Mapping[str, str], reword: Callable[[str], str]) -> None:
    launcher, settings = launcher_for(ranks)
    words = [*launcher, find_program(), "run", "--progress=bar", *as_options(options), "--",
             os.fspath(sweep)]
    environment = {**settings, **os.environ, "OPENBLAS_NUM_THREADS": "1", **variables}
    relay = Relay(progress, reword)
    theirs, ours = os.pipe()
    try:
        # In a session of its own, as mpirun would answer a Ctrl-C by killing the ranks.
        with subprocess.Popen(words, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL,
                              stderr=subprocess.PIPE, env=environment, pass_fds=[theirs],
                              start_new_session=True) as process:
            assert process.stderr
            try:
                # If this process dies, the pipe closes, and the kernel tells the run to stop.
                fcntl.fcntl(theirs, fcntl.F_SETOWN, process.pid)
                fcntl.fcntl(theirs, fcntl.F_SETSIG, signal.SIGTERM)
                fcntl.fcntl(theirs, fcntl.F_SETFL, os.O_ASYNC)
                relay.read(process.stderr)
                process.wait()
            except BaseException:
                relay.draw("")
                stop(process)
                raise
    finally:
        os.close(theirs)
        os.close(ours)
    if process.returncode != 0:
        ending = relay.last_word or f"the run ended with status {process.returncode}"
        raise failure(process.returncode,
                      reword(f"{ending.strip()}\n{with_sources(relay.failures)}"))
    relay.show(relay.last_word)
