"""What a build does without saying so: it empties its output folder, and runs the bodies of its tasks."""

import pytest

from support.outcomes import outcome

EMPTIED = [
    ("mvn clean test", "target", "classes/A.class"),
    ("mvn -f core/pom.xml clean", "core/target", "core-1.0.jar"),
    ("mvn clean", "core/target", "surefire-reports/a.txt"),
    ("gradle :core:clean", "core/build", "libs/a.jar"),
    ("sbt clean", "target", "scala-3.3/a.class"),
    ("lein clean", "target", "classes/a.class"),
    ("jekyll build", "_site", "docs/guide.html"),
    ("hugo --cleanDestinationDir", "public", "index.html"),
    ("mdbook build", "book", "index.html"),
    ("vite build", "dist", "assets/a.js"),
    ("tsup --clean", "dist", "index.d.ts"),
    ("astro build", "dist", "_astro/a.css"),
    ("typedoc src/a.ts", "docs", "index.html"),
    ("goreleaser build --clean", "dist", "app_linux_amd64/app"),
]


@pytest.mark.parametrize(("command", "folder", "product"), EMPTIED)
def test_a_default_output_folder_is_emptied_unasked_until_it_holds_work(box, command, folder, product):
    box.write(".gitignore", "")
    box.write("core/pom.xml", "")
    box.write(f"{folder}/{product}", "built")
    assert outcome(box, command) == "allow"
    box.write(f"{folder}/plan.md", "one")
    assert outcome(box, command) == "discard"
    box.commit(f"{folder}/plan.md")
    assert outcome(box, command) == "allow"
    box.write(f"{folder}/plan.md", "two")
    assert outcome(box, command) == "discard"


def test_of_an_ignored_output_folder_only_a_changed_tracked_file_counts(box):
    box.write("build/package.sh", "one")
    assert outcome(box, "gradle clean") == "allow"
    box.commit("build/package.sh")
    box.write("build/package.sh", "two")
    assert outcome(box, "gradle clean") == "discard"


def test_jekyll_empties_the_destination_that_its_settings_name(box):
    box.write("_config.yml", "destination: www\n")
    box.write("www/plan.md", "unsaved")
    assert outcome(box, "jekyll build") == "discard"


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("task sync(type: Exec) {\n  commandLine 'git', 'push'\n}\nbuild.finalizedBy sync", "run-project"),
        ("task out(type: Exec) {\n  commandLine 'git', 'push'\n}\ncheck.dependsOn out", "remote-write"),
        ('tasks.test {\n  doFirst {\n    exec { commandLine("git", "reset", "--hard") }\n  }\n}', "discard"),
        ('tasks.named("jar") {\n  doLast { delete("notes.txt") }\n}', "discard"),
        ("test {\n  doLast { 'git push origin'.execute() }\n}", "remote-write"),
        ('val a by tasks.registering {\n  executable = "git"\n  args("push")\n}\ntest.dependsOn(a)', "remote-write"),
        ('tasks.build { finalizedBy(tasks.named("publish")) }', "run-project"),
        ("task out(type: Exec) {\n  commandLine 'git', 'push'\n}", "allow"),
        ("test {\n  // commandLine 'git', 'push'\n  finalizedBy jacocoTestReport\n}", "allow"),
        ("jar {\n  doFirst { delete 'build/libs' }\n  exec { commandLine 'protoc', '--version' }\n}", "allow"),
    ],
)
def test_a_gradle_check_counts_as_what_its_tasks_spell_out(box, script, expected):
    box.write("build.gradle", script)
    assert outcome(box, "gradle build") == expected
    assert outcome(box, "gradle build --dry-run") == "allow"


def test_a_gradle_task_that_is_excluded_does_not_count(box):
    box.write("app/build.gradle.kts", 'tasks.test {\n  dependsOn("composeUp")\n}')
    assert outcome(box, "gradle :app:build") == "run-project"
    assert outcome(box, "gradle :app:build -x test") == "allow"


NOXFILE = """
import nox

def tidy():
    shutil.rmtree("src")

@nox.session(python=["3.12"])
def tests(session):
    session.install("pytest")
    session.run("uv", "sync")
    session.run("pytest", *session.posargs)

@nox.session(tags=["qa"])
def lint(session):
    tidy()

@nox.session(name="build")
def make(session):
    session.notify("send")

@nox.session(default=False)
def send(session):
    session.run("git", "push", external=True)
"""


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("nox -s tests", "allow"),
        ("nox -l", "allow"),
        ("nox -s tests lint", "discard"),
        ("nox -s lint-3.12", "discard"),
        ("nox -t qa", "discard"),
        ("nox -s build", "remote-write"),
        ("nox", "discard"),
    ],
)
def test_a_nox_session_counts_as_what_it_spells_out(box, command, expected):
    box.write("noxfile.py", NOXFILE)
    assert outcome(box, command) == expected


def test_nox_runs_every_session_unless_its_file_chooses_some(box):
    sessions = "@nox.session\ndef tests(session): ...\n@nox.session\ndef release(session): ...\n"
    box.write("noxfile.py", sessions)
    assert outcome(box, "nox") == "run-project"
    box.write("noxfile.py", f"nox.options.sessions = ['tests']\n{sessions}")
    assert outcome(box, "nox") == "allow"
    box.write("noxfile.py", "def (")
    assert outcome(box, "nox") == "unknown"


def test_work_that_the_call_moves_into_an_output_folder_is_lost_with_it(pristine):
    assert outcome(pristine, "mv notes.txt build/ && gradle clean") == "discard"
