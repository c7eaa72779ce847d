"""Which line of the user's Python program a driver call comes from."""

import gc
import re
import site
import sys
import sysconfig
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import CodeType, FrameType

from advisor.collect.agent.thread_roles import current_role
from advisor.collect.journal import Site

Line = tuple[str, int]
OUR_FILES = str(Path(__file__).parents[2]) + "/"
_NOT_THE_USERS = (
    *(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")),
    *site.getsitepackages(),
    OUR_FILES,
    "<frozen",
)


def is_users_file(path: str) -> bool:
    return not path.startswith(_NOT_THE_USERS) and "/site-packages/" not in path and "/dist-packages/" not in path


@contextmanager
def reading_other_threads() -> Iterator[None]:
    """Python 3.11 may collect garbage, and so let that thread go on, halfway through reading a frame. That crashes."""
    must_pause = sys.version_info < (3, 12) and gc.isenabled()
    if must_pause:
        gc.disable()
    try:
        yield
    finally:
        if must_pause:
            gc.enable()


class SiteFinder:
    def __init__(self, generated_files: str) -> None:
        self._generated = re.compile(generated_files)
        self._is_users: dict[str, bool] = {}
        self._sites: dict[tuple[str, int, str, int], Site] = {}
        self._main = threading.main_thread().ident or 0

    def is_users(self, path: str) -> bool:
        if path not in self._is_users:
            self._is_users[path] = is_users_file(path) and not self._generated.search(path)
        return self._is_users[path]

    def site_at(self, code: CodeType, offset: int) -> Site:
        key = (code.co_filename, code.co_firstlineno, code.co_name, offset)
        site = self._sites.get(key)
        if site is None:  # working out a line number takes longer the longer the function
            line = next((line for start, end, line in code.co_lines() if start <= offset < end), None)
            site = self._sites[key] = Site(code.co_filename, line or code.co_firstlineno, max(0, offset))
        return site

    def _innermost(self, frame: FrameType | None) -> Site | None:
        while frame is not None:
            path = frame.f_code.co_filename
            if self._is_users.get(path, True) and self.is_users(path):
                return self.site_at(frame.f_code, frame.f_lasti)
            frame = frame.f_back
        return None

    def calling_line(self) -> Line | None:
        """The innermost one of this thread, the user's or a library's."""
        frame: FrameType | None = sys._getframe(1)
        while frame is not None and frame.f_code.co_filename.startswith(OUR_FILES):
            frame = frame.f_back
        return None if frame is None else self.site_at(frame.f_code, frame.f_lasti)[:2]

    def current(self) -> Site | None:
        """A library's own thread, such as autograd's, works for whatever the main thread is waiting in."""
        found = self._innermost(sys._getframe(1))
        if found is None and current_role() in ("autograd", "native"):
            with reading_other_threads():
                return self._innermost(sys._current_frames().get(self._main))
        return found
