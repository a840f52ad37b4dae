"""Computers on which a download has been unpacked. Each has a folder, `home`, that the checks can read."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from tests.support.waiting import wait_until

HERE = Path(__file__).parent
DIST = HERE.parents[1] / "dist"


class Computer:
    system = {"win32": "windows", "darwin": "macos"}.get(sys.platform, "linux")

    def __init__(self, home):
        self.home, self._started = home, []
        shutil.rmtree(home, ignore_errors=True)
        home.mkdir()
        self.archive = max(DIST.glob(f"tabletally-*-{self.system}-*"), key=lambda file: file.stat().st_mtime)
        shutil.unpack_archive(self.archive, home / "My Downloads")
        self.program = (
            home / "My Downloads/tabletally" / ("tabletally.exe" if self.is_windows else "tabletally")
        )
        self._links, self._log = home / "links", home / "log"
        self._links.touch()
        self.browser = home / ("browser.bat" if self.is_windows else "browser")
        links = self.path(self._links)
        self.browser.write_text(
            f'@echo %1>>"{links}"' if self.is_windows else f"#!/bin/sh\necho $1 >>'{links}'"
        )
        self.browser.chmod(0o755)

    @property
    def is_windows(self):
        return self.system == "windows"

    def double_click(self, command=None):
        """The process, and the link that it opens in the browser."""
        before = len(self._links.read_text().split())
        with self._log.open("ab") as log:
            process = subprocess.Popen(
                command or self.command(), stdin=subprocess.DEVNULL, stdout=log, stderr=log, **self._settings
            )
        self._started.append(process)

        def opened():
            has_failed = process.poll()
            assert not has_failed, self.output
            return self._links.read_text().split()[before:]

        return process, wait_until(opened, "the browser", timeout=300)[0]

    def shell(self, *arguments, stdin="", status=0):
        """What it prints to a pipe."""
        words = [self.path(word) if isinstance(word, Path) else word for word in arguments]
        done = subprocess.run(
            self.command(*words),
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            **self._settings,
            timeout=600,
        )
        assert done.returncode == status, done.stderr
        return done.stderr if status else done.stdout

    def kill(self, process):
        process.kill()
        process.wait()

    @property
    def output(self):
        return self._log.read_text("utf-8", "replace") if self._log.exists() else ""

    def close(self):
        for process in self._started:
            self.kill(process)

    @property
    def _settings(self):
        return {"env": os.environ | self.env, "cwd": self.home}

    def command(self, *arguments):
        raise NotImplementedError

    def path(self, file):
        """As the computer itself calls it."""
        return str(file)


class ThisComputer(Computer):
    """A configuration keeps the download away from the developer's own games."""

    def __init__(self, scratch):
        super().__init__(scratch / "home")
        (config := self.home / "table.toml").write_text('data = "data"')
        self.env = {"TABLETALLY_CONFIG": str(config), "BROWSER": str(self.browser)}

    def command(self, *arguments):
        return [self.program, *arguments]

    def kill(self, process):
        if self.system == "macos":  # a program of one file is a parent that unpacks, and its child
            subprocess.run(["pkill", "-KILL", "-P", str(process.pid)])
        super().kill(process)


class BareDebian(Computer):
    system = "linux"

    def __init__(self, _scratch):
        self.root = Path(os.environ["DOWNLOADS_CACHE"], "debian")
        assert not [*self.root.glob("usr/bin/python*"), *self.root.glob("usr/lib/**/libpython*")]
        super().__init__(self.root / "home/gm")
        self.env = {"START_IN": self.path(self.home)}
        subprocess.run(["chown", "-R", "1000:1000", self.home], check=True)

    def command(self, *arguments):
        settings = [f"HOME={self.path(self.home)}", f"BROWSER={self.path(self.browser)}"]
        as_user = ["setpriv", "--reuid=1000", "--regid=1000", "--clear-groups"]
        return [HERE / "inside", self.root, *settings, *as_user, self.path(self.program), *arguments]

    def path(self, file):
        return f"/{file.relative_to(self.root)}"


class Wine(Computer):
    system = "windows"

    def __init__(self, _scratch):
        self.root = Path(os.environ["DOWNLOADS_CACHE"], "wine")
        self._drive = self.root / "root/.wine/drive_c"
        shutil.rmtree(self._drive / "users/root/AppData/Local/tabletally", ignore_errors=True)
        shutil.copytree(self.root / "mosquitto", self._drive / "Program Files/Mosquitto", dirs_exist_ok=True)
        super().__init__(self._drive / "gm")
        self.env = {"START_IN": f"/{self.home.relative_to(self.root)}"}

    def command(self, *arguments):
        return self.wine(f"BROWSER={self.path(self.browser)}", self.path(self.program), *arguments)

    def wine(self, *words):
        return [HERE / "wine", self.root, *words]

    def path(self, file):
        return "\\".join(["C:", *file.relative_to(self._drive).parts])

    def shut_down(self):
        """Waits for Wine to end, as it does soon after its last program."""
        subprocess.run(
            [HERE / "inside", self.root, "BOX64_LOG=0", "/usr/lib/wine/wineserver64", "--wait"], timeout=120
        )

    def close(self):
        super().close()
        self.shut_down()
