"""The options with which the client counts a command as read-only. `-ab` is two flags; `=` takes a value."""

from __future__ import annotations

_REFS = "--all --branches --remotes --tags"
_DATES = "--after= --before= --since= --until="
_FILTERS = f"{_REFS} {_DATES} --author= --committer= --grep= --max-count= -n="
_DISPLAY = "--decorate --no-decorate --graph --oneline --relative-date --date="
_CHANGES = "-ps --color --no-color --name-only --name-status --no-ext-diff --numstat --shortstat --stat"
_PATCH = "--patch --no-patch"
_WALK = """--abbrev-commit --ancestry-path --dense --first-parent --full-history --merges --no-merges --reverse --skip=
    --source --sparse --walk-reflogs --format= --pretty="""
_PICKAXE = "--diff-filter= --pickaxe-all --pickaxe-regex -G= -S="
_LISTING = "--contains= --no-contains= --points-at= --sort="
_MATCHING = """--after-context= --before-context= --context= -A= -B= -C= -e= --count --files-with-matches
    --files-without-match --fixed-strings --ignore-case --invert-match --line-number --only-matching --quiet
    --word-regexp"""

_NOTATION = {
    "git blame": """-eflnpstwCM --incremental --line-porcelain --porcelain --root --score-debug --show-email --show-name
        --show-number --show-stats --abbrev= --date= --ignore-rev= --ignore-revs-file= -L=""",
    "git branch": f"""{_LISTING} -ailrv --abbrev= --all --color --no-color --column --ignore-case --list --merged
        --no-merged --remotes --show-current --verbose""",
    "git cat-file": "-epst --batch-check",
    "git config --get": """-z --bool --global --int --local --show-origin --show-scope --system --worktree --default=
        --type=""",
    "git describe": """--always --broken --contains --dirty --exact-match --long --tags --abbrev= --candidates=
        --exclude= --match=""",
    "git diff": f"""{_CHANGES} {_PICKAXE} -luBCDMR --binary --break-rewrites --cached --check --color-words --dirstat
        --exit-code --find-copies --find-copies-harder --find-renames --full-index --function-context --histogram
        --ignore-all-space --ignore-blank-lines --ignore-space-at-eol --ignore-space-change --irreversible-delete
        --minimal --no-index --no-renames --patch-with-stat --patience --quiet --staged --summary --word-diff --abbrev=
        --diff-algorithm= --inter-hunk-context= --relative= --word-diff-regex= --ws-error-highlight= -O=""",
    "git for-each-ref": f"{_LISTING} --format= --count= --merged= --no-merged=",
    "git grep": f"""{_MATCHING} -chilnoqvwEFGHLP --and --basic-regexp --break --cached --color --extended-regexp
        --full-name --heading --no-index --not --or --perl-regexp --recurse-submodules --untracked --max-depth=
        --threads=""",
    "git log": f"""{_FILTERS} {_DISPLAY} {_CHANGES} {_PATCH} {_WALK} {_PICKAXE} --author-date-order --boundary
        --cherry-mark --cherry-pick --date-order --follow --left-right --no-walk --simplify-merges --topo-order""",
    "git ls-files": """-cdfikmostuvz --cached --debug --deleted --directory --eol --error-unmatch --exclude-standard
        --full-name --ignored --killed --modified --others --recurse-submodules --stage --unmerged --abbrev= --exclude=
        --exclude-from= --exclude-per-directory= -x= -X=""",
    "git ls-remote": "-bhqt --exit-code --get-url --heads --quiet --refs --symref --tags --sort=",
    "git merge-base": "--all --fork-point --independent --is-ancestor --octopus",
    "git reflog": f"{_FILTERS} {_DISPLAY}",
    "git remote": "-v --verbose",
    "git remote show": "-n",
    "git rev-list": f"{_FILTERS} {_WALK} --count --graph --oneline --abbrev= --max-parents= --min-parents=",
    "git rev-parse": """--abbrev-ref --absolute-git-dir --git-common-dir --git-dir --is-bare-repository
        --is-inside-git-dir --is-inside-work-tree --is-shallow-repository --show-cdup --show-prefix --show-toplevel
        --symbolic --symbolic-full-name --verify --short=""",
    "git shortlog": f"{_REFS} {_DATES} -cens --author= --committer --email --no-merges --numbered --summary --format=",
    "git show": f"""{_DISPLAY} {_CHANGES} {_PATCH} -m --abbrev-commit --color-words --first-parent --quiet --raw
        --word-diff --diff-filter= --word-diff-regex= --format= --pretty=""",
    "git stash list": f"{_REFS} {_DISPLAY} --max-count= -n=",
    "git stash show": f"{_CHANGES} {_PATCH}",
    "git status": """-bsv --ahead-behind --branch --column --ignored --long --no-renames --porcelain --short --verbose
        --find-renames= --ignore-submodules= --untracked-files= -u= -M=""",
    "git tag": f"{_LISTING} -il --format= --column --no-column --ignore-case --list --merged= --no-merged= -n=",
    "git worktree list": "-v --porcelain --verbose",
    "base64": "-dhD --decode --help --ignore-garbage --version --wrap= -b= -i= -w=",
    "date": """-uIR --debug --help --rfc-email --universal --utc --version --date= --iso-8601= --reference= --rfc-3339=
        -d= -r=""",
    "docker inspect": "-s --size --format= --type= -f=",
    "docker logs": "-ft --details --follow --timestamps --since= --tail= --until= -n=",
    "fd|fdfind": """-aghipqsFHILV0 --absolute-path --full-path --glob --hidden --ignore-case --no-ignore --print0
        --color= --exclude= --extension= --max-depth= --type= -c= -d= -e= -j= -o= -t= -E= -S=""",
    "file": """-bchiklnprsvL0 --apple --brief --dereference --help --keep-going --list --mime --mime-encoding
        --mime-type --no-buffer --no-dereference --preserve-date --print0 --raw --special-files --version --exclude=
        --exclude-quiet= --separator= -F=""",
    "grep|egrep|fgrep": f"""{_MATCHING} -abchilnoqrsuvwxzEFGHILPRTUVZ --basic-regexp --binary --byte-offset
        --dereference-recursive --extended-regexp --help --initial-tab --line-buffered --line-regexp --no-filename
        --no-group-separator --no-ignore-case --no-messages --null --null-data --perl-regexp --recursive --silent --text
        --version --with-filename --binary-files= --color= --colour= --devices= --directories= --exclude= --exclude-dir=
        --exclude-from= --file= --group-separator= --include= --label= --max-count= --regexp= -d= -f= -m= -D=""",
    "hostname": """-adfhisvAIV --alias --all-fqdns --all-ip-addresses --domain --fqdn --help --ip-address --long --short
        --version""",
    "lsof": "-abghilnorstvxCEFHKLNOPQRSTUVX -c= -d= -e= -k= -p= -u= -A=",
    "netstat": "-agilmnrsvL -f= -I=",
    "pgrep": "-acfilnovwxLV -d= -g= -r= -s= -t= -u= -F= -G= -O= -P= -U=",
    "ps": "-acdefjlmwyAFHLNTV --help -g= -n= -p= -q= -s= -t= -u= -C= -G= -U=",
    "rg": f"""{_MATCHING} -achilnoquvwFHLS --column --debug --follow --heading --help --hidden --json --no-heading
        --no-ignore --smart-case --stats --text --type-list --version --color= --glob= --max-count= --max-depth=
        --regexp= --type= --type-not= -d= -f= -g= -m= -t= -T=""",
    "sha256sum|sha1sum|md5sum": """-bctwz --binary --check --help --ignore-missing --quiet --status --strict --tag
        --text --version --warn --zero""",
    "sort": """-bcdfghimnrsuzCMRV --check --dictionary-order --general-numeric-sort --help --human-numeric-sort
        --ignore-case --ignore-leading-blanks --ignore-nonprinting --merge --month-sort --numeric-sort --random-sort
        --reverse --stable --unique --version --version-sort --zero-terminated --batch-size= --buffer-size=
        --field-separator= --key= --parallel= --sort= -k= -t= -S=""",
    "ss": "-abdehilmnopstuwxzEHMOSVZ0 -f= -A=",
    "tree": """-acdfghilnpqrstuvxACDFJNQSUX --device --dirsfirst --du --fflinks --filesfirst --fromfile --gitignore
        --help --ignore-case --info --inodes --matchdirs --metafirst --nolinks --noreport --prune --si --version
        --charset= --filelimit= --gitfile= --hintro= --houtro= --infofile= --sort= --timefmt= -H= -I= -L= -P= -T=""",
    "xargs": "-0rtx -d= -E= -I= -L= -n= -P= -s=",
}


def _takes_value(notation: str) -> dict[str, bool]:
    table = {}
    for word in notation.split():
        if word.startswith("--") or word.endswith("="):
            table[word.removesuffix("=")] = word.endswith("=")
        else:
            table.update({f"-{letter}": False for letter in word[1:]})
    return table


READ_ONLY_OPTIONS = {name: _takes_value(notation) for names, notation in _NOTATION.items() for name in names.split("|")}
