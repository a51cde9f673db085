import platform
import runpy
import sys
import sysconfig
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class Resources(BuildHookInterface):
    """Puts resources/ inside the package. An editable install reads the checkout's own."""

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # pip builds aesdesk before it looks for torch, so this is said first.
        refusal = runpy.run_path(f"{self.root}/packaging/supported.py")["refusal"]
        if message := refusal(sysconfig.get_platform(), platform.machine()):
            sys.exit(message)
        if version != "editable":
            build_data["force_include"]["resources"] = "aesdesk/_resources"
