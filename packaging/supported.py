"""The computers that torch has no build for. pip's own message would only list versions."""


def refusal(build: str, processor: str) -> str | None:
    """`build` is as `sysconfig.get_platform` gives it, and `processor` as `platform.machine` does."""
    if build == "win-arm64":
        this = "Windows on ARM"
    elif build == "win32":
        this = "a 32-bit Python"
    elif build.startswith("macosx") and processor != "arm64":
        this = "an Intel Mac, or a Python built for one"
    else:
        return None
    return (
        f"aesdesk cannot be installed with {this}, for which there is no build of torch. It needs "
        "64-bit Windows on an Intel or AMD processor, a Mac with Apple silicon, or 64-bit Linux."
    )
