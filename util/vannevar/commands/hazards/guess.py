"""Looks for a hazard in a command that asks anyway, whether the catalog describes it or not."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence, Set

from vannevar.commands.catalog.cloud.kubernetes_names import only_lists
from vannevar.commands.engine.call import TREE, Call
from vannevar.commands.hazards import requests, scripts, secrets
from vannevar.commands.hazards.agents import changed_rules
from vannevar.commands.hazards.inner import git_alias, look_inside
from vannevar.commands.hazards.particular import particular_hazard
from vannevar.commands.hazards.runners import Inner, Place, namesake, run_by_any_program, run_by_known_runner
from vannevar.commands.hazards.safer import BACK_UP, PREVIEW
from vannevar.commands.hazards.verbs import destructive_word
from vannevar.commands.hazards.words import Hazard, is_interpreter, is_rehearsal, program_name, without_prose
from vannevar.model.effects import Effect, Kind
from vannevar.shell.values import DOWNLOAD, Stream, is_unbounded, shown

_ACTS_ON_WORDS = frozenset({Kind.RUN_PROJECT, Kind.REMOTE_WRITE})
_HIDES_COMMANDS = frozenset({Kind.UNKNOWN, Kind.PRIVILEGE, Kind.PROCESS, Kind.GIT_REWRITE})
# Their arguments and input are prose or prompts, however much those look like commands.
_TAKES_PROSE = frozenset("gh glab claude codex gemini".split())
_STARTS_SESSIONS = frozenset({"systemd-run", "screen", "tmux"})
_EVERY_CONTAINER = re.compile(r"(docker|podman) (container )?rm .*\$\(\1 (ps|container ls)( -[aq]+)+\)")
# Without one of these, no text is a wipe, and the slow patterns of `statements.py` need not be loaded.
_WIPING_WORDS = """drop truncate del update overwrite replace reset purge flush destroy remove clear rm unlink shutdown
    disable terminate sync recreate""".split()


def look_for_hazards(call: Call, kinds: Set[Kind], last_read: str | None) -> None:
    """`kinds` are those of the command's own effects. `last_read` is the file that its input may come from."""
    _Suspect(call, kinds, last_read).examine()


class _Suspect:
    def __init__(self, call: Call, kinds: Set[Kind], last_read: str | None) -> None:
        self._call = call
        self._kinds = kinds
        self._last_read = last_read
        self._argv = call.origin.argv
        self._name = program_name(call.name)
        command = call.match.command
        self._is_described = bool(command.names)
        has_subcommands = bool(command.subcommands or call.match.subcommands)
        # Otherwise a word is only a file or a pattern, as it is to `grep`.
        self._takes_orders = not self._is_described or has_subcommands or not kinds.isdisjoint(_ACTS_ON_WORDS)

    def examine(self) -> None:
        call, inner = self._call, self._inner_commands()
        look_inside(call, inner)
        self._follow_downloads()
        for path in filter(call.exists, secrets.sent_paths(self._argv, call.stdin.values)):
            call.touch(Kind.READ, path, TREE)
        if is_rehearsal(self._argv[1:]) or any(command.place is not Place.HERE for command in inner):
            return
        if Kind.SECRET_READ not in self._kinds and self._takes_orders and not self._only_lists_a_cluster():
            self._record(secrets.printed_secret(self._argv))
        if Kind.GUARD not in self._kinds and self._name not in ("gh", "git"):
            self._record(changed_rules(self._argv))
        if self._kinds.isdisjoint({Kind.DISCARD, Kind.CATASTROPHE}):
            self._record(particular_hazard(self._with_default_words()) or next(self._general_hazards(), None))

    def _only_lists_a_cluster(self) -> bool:
        return self._is_described and self._name in ("kubectl", "oc") and only_lists(self._call)

    def _follow_downloads(self) -> None:
        call = self._call
        if requests.prints_download(self._argv):
            call.output = Stream((DOWNLOAD,))
        for name in requests.saved_downloads(self._argv):
            call.written.downloads.update(call.places(name))
        if scripts.runs_download(call):
            call.runs_unknown_code(DOWNLOAD)

    def _with_default_words(self) -> list[str]:
        """Terraform takes more options from its environment."""
        names = [name for name in self._call.context.state.variables if name.startswith("TF_CLI_ARGS")]
        return [*self._argv, *" ".join(value for name in names for value in self._call.variable(name)).split()]

    def _record(self, hazard: Hazard | None) -> None:
        if hazard:
            kind, detail, word, safer, is_in_its_input = hazard
            option = (word.partition("=")[0] if word.startswith("-") else word,)
            is_loss = kind is Kind.DISCARD
            effect = Effect(kind, self._call.origin, detail, option=option, elsewhere=is_loss, safer=safer)
            self._call.record(effect._replace(beyond_patterns=is_in_its_input))

    def _inner_commands(self) -> list[Inner]:
        call, argv, match = self._call, self._argv, self._call.match
        if found := run_by_known_runner(argv, call.stdin.lines().values) or list(scripts.written_recipes(call)):
            return found
        if not self._is_described:
            familiar = namesake(argv, call.origin.text)
            return [familiar] if familiar else run_by_any_program(argv, may_wrap=True)
        if call.name == "git" and not match.subcommands and (alias := git_alias(call)):
            return [alias]
        later = [at for at, word in enumerate(argv) if at > 1 and word in match.command.subcommands]
        if later and match.unlisted and not match.subcommands:  # an unknown option's value hid the subcommand
            return [Inner(Place.HERE, (argv[0], *argv[later[0] :]))]
        if self._kinds.isdisjoint(_HIDES_COMMANDS) or call.name in _TAKES_PROSE:
            return []
        # The catalog follows the command of a wrapper that it describes, unless an unknown word is in the way.
        is_lost = bool(
            (match.unlisted and match.command.options_first) or (match.command.subcommands and call.operands)
        )
        return run_by_any_program(argv, is_lost or Kind.PRIVILEGE in self._kinds or call.name in _STARTS_SESSIONS)

    def _general_hazards(self) -> Iterator[Hazard]:
        argv, is_client = self._argv, requests.is_client(self._argv)
        if word := requests.network_shell(argv, self._call.origin.text):
            yield Hazard(Kind.CATASTROPHE, "lets another machine run commands on this one", word)
        if is_client and requests.stays_in_development(argv):
            return
        if (is_client or self._takes_orders) and (word := requests.deleting_word(argv)):
            safer = "Show what is there with a GET, and let the user confirm."
            yield Hazard(Kind.DISCARD, "deletes something on a server", word, safer)
        if self._name == "shred" and any(map(is_unbounded, argv)):
            yield Hazard(Kind.DISCARD, "destroys files that are known only at run time", "", "Name the files.")
        if _EVERY_CONTAINER.match(self._call.origin.text):
            yield Hazard(Kind.DISCARD, "removes every container, with the files in it", "", "Name the containers.")
        if self._sends_wipe(self._call.stdin.values):
            is_in_its_input = not self._sends_wipe(())
            yield Hazard(Kind.DISCARD, "drops or empties stored data", "", BACK_UP, is_in_its_input)
        has_verbs = self._takes_orders and not is_client and Kind.INSTALL not in self._kinds
        if has_verbs and (word := destructive_word(argv, self._call.origin.options)):
            yield Hazard(Kind.DISCARD, f"may destroy data, to judge by `{shown(word)}`", word, PREVIEW)

    def _sends_wipe(self, inputs: Sequence[str]) -> bool:
        name = self._name
        is_code = is_interpreter(name) and Kind.RUN_PROJECT not in self._kinds
        if name in _TAKES_PROSE or name == "git" or not (is_code or self._takes_orders or name == "sqlite3"):
            return False
        words = [word.partition("=")[2] if word.startswith("--") else word for word in without_prose(self._argv[1:])]
        texts = [*words, *inputs, *scripts.files_of_statements(self._call, self._last_read)]
        programs = scripts.written_programs(self._call) if is_interpreter(name) else []
        everything = "\n".join([*texts, *programs]).lower()
        if not any(word in everything for word in _WIPING_WORDS):
            return False
        from vannevar.commands.hazards import statements

        if any(map(statements.wiping_code, programs)):
            return True
        if name in statements.CONSOLES and any(map(statements.wiping_line, texts)):
            return True
        return any(map(statements.wiping_code if is_code else statements.wiping_statement, texts))
