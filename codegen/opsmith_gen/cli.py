"""The `opsmith` command. Each subcommand is `command` in the module of its name in `commands`."""

import sys
from importlib import import_module
from io import TextIOWrapper

import click

from .commands import reporting

_COMMANDS = ("init", "import", "check", "generate", "build", "verify", "diff", "docs")


class _Commands(click.Group):
    """Imports only the command that runs, and shows a problem with input without a traceback."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = import_module(f"{__package__}.commands.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> object:
        # A path or a doc that the terminal cannot spell is no reason to fail.
        if isinstance(sys.stdout, TextIOWrapper) and sys.stdout.errors == "strict":
            sys.stdout.reconfigure(errors="backslashreplace")
        with reporting():
            return super().invoke(ctx)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="opsmith")
def main() -> None:
    """Declare an operator once in YAML; get its C++ binding, its stub and its page.

    Within a project, the commands need no FILE.
    """
