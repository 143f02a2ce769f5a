"""Finds the calls in an inline program that run commands, destroy files or print secrets."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import takewhile

from vannevar.commands.engine.call import Call
from vannevar.commands.languages import guesses
from vannevar.commands.languages.scripting.texts import GLOBS, Texts
from vannevar.commands.languages.scripting.tokens import (
    Language,
    Token,
    arguments_after,
    is_mark,
    outermost,
    to_statement_end,
    tokenize,
)
from vannevar.model.effects import Kind
from vannevar.shell.values import SECRET, Globbed, is_known

# For each role, the names of the functions that have it.
_FUNCTIONS: dict[Language, dict[str, str]] = {
    "JavaScript": {
        "starts": "exec execSync execFile execFileSync spawn spawnSync execa execaSync execaCommand execaCommandSync "
        "Command run",
        "deletes a tree": "rm rmSync rmdir rmdirSync remove removeSync emptyDir emptyDirSync rimraf rimrafSync sync",
        "deletes": "unlink unlinkSync",
        "replaces": "rename renameSync copyFile copyFileSync cp cpSync move moveSync",
        "empties": "truncate truncateSync",
        "writes": "writeFile writeFileSync writeTextFile writeTextFileSync outputFileSync",
        "opens": "open openSync",
        "appends": "appendFile appendFileSync",
        "reads": "readFile readFileSync readTextFile readTextFileSync createReadStream file require",
        "lists": "readdir readdirSync readDir readDirSync",
        "prints": "log error warn info debug dir table write",
    },
    "Perl": {
        "starts": "system exec readpipe",
        "deletes a tree": "rmtree remove_tree",
        "deletes": "unlink",
        "replaces": "rename move copy",
        "empties": "truncate",
        "opens": "open",
        "searches": "find finddepth",
        "reads": "read_file read_text slurp path",
        "prints": "print printf say warn die Dumper",
    },
    "Ruby": {
        "starts": "system exec spawn sh popen popen2 popen2e popen3 capture2 capture2e capture3",
        "deletes a tree": "rm_r rm_rf rmtree remove_dir remove_entry remove_entry_secure",
        "deletes": "rm rm_f remove_file safe_unlink unlink delete",
        "replaces": "rename mv move cp copy",
        "empties": "truncate",
        "writes": "write binwrite",
        "opens": "open",
        "reads": "read binread readlines foreach load_file",
        "lists": "children each_child entries",
        "prints": "puts p pp print printf warn",
    },
    "PHP": {
        "starts": "system exec shell_exec passthru popen proc_open",
        "deletes a tree": "rrmdir deleteDirectory",
        "deletes": "unlink",
        "replaces": "rename copy",
        "writes": "file_put_contents",
        "opens": "fopen",
        "reads": "file_get_contents readfile file parse_ini_file show_source highlight_file",
        "lists": "scandir RecursiveDirectoryIterator",
        "prints": "echo print printf print_r var_dump var_export",
    },
    "awk": {"starts": "system", "prints": "print printf"},
}
# Names that other objects' methods share. Each counts only where the program mentions one of these.
_ONLY_BESIDE = {
    "JavaScript": {"exec": "child_process|shelljs", "run": r"Deno\.run", "sync": "rimraf", "file": r"Bun\.file"}
    | dict.fromkeys(("remove", "move"), r"fs-extra|Deno\.remove"),
    "Ruby": {"delete": r"File\.delete", "truncate": r"File\.truncate", "write": r"(File|IO)\.write"},
}
_PERL_MODES = {">": "w", "+>": "w", ">>": "a", "+<": "a"}
_WRITES_CONTENT = re.compile(r"\b(print|printf|puts|say|syswrite|f?write|fputs|fputcsv|dump)\b|<<")
_SHOWS_NO_VALUES = re.compile(r"(env :|Object \. keys \(|\bin|exists|local)$")


def role_of(name: str, language: Language) -> str | None:
    return next((role for role, names in _FUNCTIONS[language].items() if name in names.split()), None)


def look_for_hazards(call: Call, text: str, language: Language, prints_its_value: bool = False) -> None:
    guesses.look_over(call, text)
    _Search(call, text, language).run(prints_its_value)


class _Search:
    def __init__(self, call: Call, text: str, language: Language) -> None:
        self._call = call
        self._text = text
        self._language = language
        self._tokens = tokenize(text, language)
        self._texts = Texts(call, language)
        self._listed: list[str] = []  # globs for the entries that the program lists
        self._renamed: dict[str, str] = {}
        self._deletes_unnamed = False
        self._loses_a_tree = ""

    def run(self, prints_its_value: bool) -> None:
        tokens = self._tokens
        for at, token in enumerate(tokens):
            self._call.host.check_time()
            if token.kind == "name" or (token.kind == "text" and is_mark(tokens, at - 1, "[")):
                self._name(at)
            elif token.kind == "command" or (token.kind == "template" and at and tokens[at - 1] == Token("name", "$")):
                guesses.starts(self._call, [self._texts.string(token)])
            elif token.kind == "environment" and not token.text:
                self._whole_environment(at)
            elif token.kind == "glob":
                self._listed.append(token.text)
            elif token.kind == "text" and self._language == "awk" and self._is_piped(at):
                self._pipes(at)
            elif token.kind == "text" and self._language == "awk" and is_mark(tokens, at - 1, "<"):
                self._uses_file("reads", [token.text])
            elif token.text == "unlink" and self._language == "PHP":  # as in array_map("unlink", ...)
                self._deletes_unnamed = True
        if prints_its_value:
            self._prints([tokens])
        if self._deletes_unnamed:
            for pattern in filter(is_known, self._listed):
                self._delete(Globbed(pattern), is_tree=False)
        if self._loses_a_tree and not self._listed:
            guesses.deletes_tree(self._call, self._loses_a_tree)

    def _is_piped(self, at: int) -> bool:
        return is_mark(self._tokens, at - 1, "|", "|&") or is_mark(self._tokens, at + 1, "|", "|&")

    def _pipes(self, at: int) -> None:
        """awk's pipe to or from a command. What it prints into a shell is a command too."""
        command = self._texts.string(self._tokens[at])
        prints = [before for before in range(at) if self._tokens[before].text in ("print", "printf")]
        if re.fullmatch(r"\S*sh", command) and prints:
            command = self._texts.of(self._tokens[prints[-1] + 1 : at - 1])
        guesses.starts(self._call, [command])

    def _whole_environment(self, at: int) -> None:
        tokens = self._tokens
        if is_mark(tokens, at - 1, "=") and is_mark(tokens, at - 2, "}"):  # const {KEY} = process.env
            for token in takewhile(lambda token: token.text != "{", reversed(tokens[:at])):
                self._texts.variables[token.text] = [Token("environment", token.text)]
        elif is_mark(tokens, at - 1, "..."):  # a copy for another program, which counts where it is printed
            return
        elif self._shows_values(at):
            guesses.prints_environment(self._call)

    def _shows_values(self, at: int) -> bool:
        before = " ".join(token.text for token in self._tokens[max(at - 4, 0) : at])
        after = [token.text for token in self._tokens[at + 1 : at + 3]]
        asks_for_names = after[1:] in (["keys"], ["key?"], ["include?"], ["size"]) or before.endswith("keys")
        return not asks_for_names and not _SHOWS_NO_VALUES.search(before)

    def _name(self, at: int) -> None:
        tokens, name = self._tokens, self._tokens[at].text
        if is_mark(tokens, at + 1, "="):
            self._texts.variables[name] = to_statement_end(tokens, at + 2)
            return
        if tokens[at].kind == "text":  # fs["rmSync"](...)
            at += 1
        name = self._renamed.get(name, name)
        role = role_of(name, self._language)
        if role and at + 2 < len(tokens) and tokens[at + 1].text in (":", "as") and tokens[at + 2].kind == "name":
            self._renamed[tokens[at + 2].text] = name
        if name == "write" and at > 1 and tokens[at - 2].text == "Bun":
            role = "writes"
        elif name == "eval" and self._language != "awk":
            for text in map(self._texts.of, arguments_after(tokens, at)[:1]):
                if len(text) < len(self._text):
                    look_for_hazards(self._call, text, self._language)
        is_glob = name in GLOBS and not is_mark(tokens, at + 1, ".")
        is_call = is_mark(tokens, at + 1, "(") or (self._language != "JavaScript" and not is_mark(tokens, at + 1, "."))
        needed = _ONLY_BESIDE.get(self._language, {}).get(name, "")
        if not (role or is_glob) or not is_call or not re.search(needed, self._text):
            return
        arguments = arguments_after(tokens, at)
        if role == "prints":
            self._prints(arguments)
        elif role == "starts":
            guesses.starts(self._call, self._command_line(arguments))
        elif role in ("deletes", "deletes a tree"):
            is_tree = role == "deletes a tree" and self._is_recursive(name, arguments)
            takes_several = self._language == "Perl" or (name in ("delete", "unlink") and self._language == "Ruby")
            self._deletes_unnamed |= not arguments
            if is_tree and not arguments:  # a method of the path before it
                strings = [token for token in tokens[:at] if token.kind in ("text", "template")]
                arguments = [strings[-1:]]
            for argument in arguments if takes_several else arguments[:1]:
                for path in self._texts.all_of(argument):
                    self._delete(path, is_tree)
        elif role == "searches" and arguments:
            self._listed.append(self._texts.of(arguments[-1]))
        elif arguments:
            self._uses_file(role or "matches", [self._texts.of(argument) for argument in arguments])

    def _is_recursive(self, name: str, arguments: Sequence[Sequence[Token]]) -> bool:
        needs_the_option = name in ("rm", "rmSync", "rmdir", "rmdirSync")
        return not needs_the_option or any(token.text == "recursive" for argument in arguments for token in argument)

    def _prints(self, arguments: Sequence[Sequence[Token]]) -> None:
        shows_dotenv = any(token.text == "dotenv" for argument in arguments for token in argument[1:])
        if shows_dotenv or any(SECRET in self._texts.of(argument) for argument in arguments):
            guesses.prints_environment(self._call)

    def _command_line(self, arguments: Sequence[Sequence[Token]]) -> list[str]:
        words: list[str] = []
        for index, argument in enumerate(arguments[:1] if self._language in ("PHP", "awk") else arguments):
            is_list = is_mark(argument, 0, "[") or (len(argument) == 1 and argument[0].text in self._texts.variables)
            if is_mark(argument, 0, "{"):  # Deno and Bun take the words as an option
                starts = [at + 2 for at in outermost(argument, 1) if argument[at].text in ("args", "cmd")]
                words += (word for at in starts for word in self._texts.all_of(argument[at:]))
            elif index == 0 or is_list or (self._language != "JavaScript" and not is_mark(argument, 1, ":", "=>")):
                words += self._texts.all_of(argument)
        return words

    def _delete(self, path: str, is_tree: bool) -> None:
        if not is_known(path):
            self._deletes_unnamed = True
            self._loses_a_tree = path if is_tree else self._loses_a_tree
        elif isinstance(path, Globbed):
            for place in self._call.places("."):
                for match in self._call.overlay.glob(re.sub("^~(?=/)", self._call.host.home, path), place):
                    self._call.touch(Kind.DELETE, Globbed(match))
        else:
            self._call.touch(Kind.DELETE, path)

    def _uses_file(self, role: str, texts: list[str]) -> None:
        path, kind = texts[0], None
        if role == "opens":
            path, kind = self._opened(texts)
        elif role == "replaces" and len(texts) > 1 and not self._call.is_folder(texts[1]):
            path, kind = texts[1], Kind.REPLACE
        elif role == "empties" or (role == "writes" and texts[1:2] == [""]):
            kind = Kind.REPLACE
        elif role in ("writes", "appends", "reads"):
            kind = Kind.READ if role == "reads" else Kind.WRITE
        elif role in ("lists", "matches") and is_known(path):
            self._listed.append(f"{path}/*" if role == "lists" else path)
        if kind and is_known(path):
            self._call.touch(kind, path)

    def _opened(self, texts: list[str]) -> tuple[str, Kind | None]:
        """Perl's `open` takes a handle first, and its mode before the path. A `|` makes the path a command."""
        if self._language == "Perl":
            written = " ".join(texts[1:])
            path = written.strip("+<>|- \t") if len(texts) < 3 else texts[2]
            mode = _PERL_MODES.get(written[:2]) or _PERL_MODES.get(written[:1], "r")
            mode = "|" if "|" in "".join(texts[1:2]) else mode
        else:
            path, mode = texts[0].removeprefix("|"), "|" if texts[0][:1] == "|" else "".join(texts[1:2])[:1]
        if mode == "|":
            guesses.starts(self._call, texts[2:] if self._language == "Perl" and texts[3:] else [path])
            return path, None
        if mode == "w":
            return path, Kind.WRITE if _WRITES_CONTENT.search(self._text) else Kind.REPLACE
        return path, Kind.WRITE if mode == "a" else Kind.READ
