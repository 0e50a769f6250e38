"""The Action's steps, run as they stand in action.yml."""

import re
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from importlib.metadata import distributions
from pathlib import Path

import pytest
import tomli
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.integrations.runner import ZEROS, Event, Job, Origin, git
from tests.integrations.test_switches import HUGO, NEXT
from tests.live.server import Server
from tests.support import CLOSED_ADMIN, EXPECT_ADMIN, ROOT

FAILURE = {"errors": "1", "warnings": "0", "changed": "unknown"}
OPEN = CLOSED_ADMIN + "\nSitemap: https://www.acme-shop.com/sitemap.xml\n"
HARMLESS = {"robots.txt": OPEN.replace("/admin\n", "/admin\nDisallow: /cart\n")}
CLOSING = {"robots.txt": OPEN.replace("/admin\n", "/\n")}
ADDED_ON_MAIN = {"shop/robots.txt": CLOSED_ADMIN + "Disallow: /from-main\n"}


@pytest.fixture(scope="session")
def action(product, tmp_path_factory):
    """One job, so that it installs once."""
    job = Job(product, tmp_path_factory.mktemp("runner temp"))
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("workspace"))
        Path("robots.txt").write_text(CLOSED_ADMIN)
        for name in ("venv.py", "pip.py"):
            Path(name).write_text("raise SystemExit(9)")
        assert job().code == 0
    return job


@pytest.fixture
def origin(repo):
    origin = Origin(repo)
    origin.commit({"robots.txt": OPEN, "shop/robots.txt": CLOSED_ADMIN})
    return origin


@pytest.fixture
def site(repo):
    repo.write("web/robots.txt", CLOSED_ADMIN)
    repo.write("web/robots-lint.toml", EXPECT_ADMIN)
    repo.write("robots_lint.py", "raise SystemExit(9)")
    repo.commit()
    return repo


def test_a_pass_with_no_inputs(site, action):
    run = action()
    assert run[:3] == (0, [], {"errors": "0", "warnings": "0", "changed": "unknown"})
    assert "| passed | /admin must be blocked for Googlebot |" in run.summary


def test_a_failure_in_a_subfolder(site, action):
    site.write("web/robots.txt", "User-agent: *\nDisallow: /*.pdf$/\n")
    run = action(working_directory="web", paths="robots.txt\n", sarif_file="out.sarif")
    assert (run.code, run.outputs) == (1, {"errors": "1", "warnings": "1", "changed": "unknown"})
    assert [(level, place["file"], place["line"]) for level, place, _ in run.annotations] == [
        ("error", "web/robots.txt", "1"),
        ("warning", "web/robots.txt", "2"),
    ]
    assert "misplaced-dollar" in run.summary
    assert "expectation-failed" in site.read("web/out.sarif")
    assert action(fail_on="Never").code == 0


def test_globs(site, action):
    site.write("my site/robots.txt", CLOSED_ADMIN)
    site.write("node_modules/a/robots.txt", "junk")
    assert "no problems in 2 files" in action(paths="my site/*.txt\n**/robots.txt").summary


def test_inputs_are_only_text(site, action):
    name = "-a \"b\" '$(touch ran)' `touch ran`/robots.txt"
    site.write(name, CLOSED_ADMIN)
    sentences = "/admin'\"$(touch ran) must be blocked for *\r\n\n/$(x) must be blocked for Yeti\n"
    run = action(
        paths=name,
        expect=sentences,
        config="web/robots-lint.toml",
        base="$(touch ran)",
        args="--report 'json=$(touch ran).json'",
    )
    assert run.places("error") == [(name, "1", "expectation-failed")]
    assert "2 of 3 expectations hold" in run.summary
    assert site.read("$(touch ran).json")
    assert not list(site.path.rglob("ran"))


@pytest.mark.parametrize(
    "inputs",
    [
        {"paths": "gone"},
        {"working_directory": "gone"},
        {"fail_on": "gone"},
        {"args": "--gone"},
    ],
)
def test_bad_inputs_fail_visibly(site, action, inputs):
    run = action(**inputs)
    assert (run.code, run.outputs, len(run.annotations)) == (2, FAILURE, 1)
    assert "gone" in run.summary


def test_a_built_site(site, action):
    page = '<meta name="robots" content="noindex">'
    site.lay({".gitignore": "dist", "web/dist/robots.txt": CLOSED_ADMIN, "web/dist/admin.html": page})
    site.write("web/dist/index.html", '<a href="/admin.html">Admin</a>')
    run = action(working_directory="web", site_dir="dist", base="HEAD")
    assert (run.code, run.outputs) == (0, {"errors": "0", "warnings": "1", "changed": "false"})
    assert [place["file"] for level, place, _ in run.annotations if level == "warning"] == [
        "web/dist/robots.txt"
    ]
    assert "blocked-noindex" in run.summary
    assert "build the site first" in action(site_dir="dist").summary
    assert "takes one folder" in action(site_dir="web/dist\nweb").summary


def test_new_only(site, action):
    site.write("web/robots.txt", CLOSED_ADMIN + "Disallow: old\n")
    site.commit()
    assert action(base="HEAD", new_only="false").code == 1
    run = action(base="HEAD", new_only="True")
    assert (run.code, "no new problems" in run.summary) == (0, True)
    assert "takes true or false" in action(new_only="yes").summary


def test_args(site, action):
    site.write("web/robots.txt", CLOSED_ADMIN + "Disallow: old\n")
    assert action(args="--expect '/a b must be blocked for *'", fail_on="never").outputs["errors"] == "2"
    site.commit()
    assert action(args="--base HEAD \\\n  --new-only\n").outputs == {
        "errors": "0",
        "warnings": "0",
        "changed": "false",
    }


def test_a_response_is_compared_with_no_base(origin, action):
    event = origin.push("main", origin.id())
    origin.repo.write("live.txt", f"HTTP/2 200\ncontent-type: text/plain\n\n{OPEN}")
    run = action(event, paths="robots.txt", args="--response live.txt")
    assert (run.code, run.outputs["changed"]) == (0, "unknown")


# Installing


def test_a_running_site(origin, action):
    event = pull_request(origin, HARMLESS)
    routes = {"/robots.txt": "User-agent: *\nDisallow: /\nunknown: hunter2-hunter2\n"}
    with Server(routes) as server:
        inputs = {"url": server.url, "wait": "5", "pages": "0", "headers": "x-a: hunter2-hunter2\nx-b: c\n"}
        run = action(event, paths="robots.txt", **inputs)
        assert (run.code, run.outputs["changed"], "served-differs" in run.summary) == (1, "unknown", True)
        assert action(event, paths="robots.txt", environment="staging", **inputs).code == 0
        assert [server.seen[0].headers[name] for name in ("x-a", "x-b")] == ["hunter2-hunter2", "c"]
    unasked = action(event, **inputs | {"url": ""})
    assert (unasked.code, unasked.outputs) == (2, FAILURE)
    unquoted = action(args="--header 'x-a: hunter2")
    assert (unquoted.code, "no closing quotation" in unquoted.summary) == (2, True)
    assert "hunter2" not in str([run, unasked, unquoted])


def test_a_job_installs_once(site, action, monkeypatch):
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    [environment] = action.temp.glob("robots-lint-*")
    (environment / "kept").touch()
    assert action().code == action(python=sys.executable).code == 0
    assert [path.parent for path in action.temp.glob("robots-lint-*/kept")] == [environment]
    assert list(action.temp.glob("robots-lint-*")) == [environment]


def test_the_pins_are_exact_and_complete(action):
    lines = re.findall(r"(?m)^[^#\n].*", (ROOT / "action-requirements.txt").read_text())
    pins = {canonicalize_name(name): version for name, version in (line.split("==") for line in lines)}
    [folder] = action.temp.glob("robots-lint-*/lib/*/site-packages")
    installed = {canonicalize_name(package.name): package for package in distributions(path=[str(folder)])}
    assert {name: installed[name].version for name in pins} == pins

    pyproject = tomli.loads((ROOT / "pyproject.toml").read_text())
    needed = [*pyproject["project"]["dependencies"], *pyproject["build-system"]["requires"]]
    needed += (line for name in pins for line in installed[name].requires or () if "extra ==" not in line)
    requirements = [Requirement(line) for line in needed]
    assert {canonicalize_name(requirement.name) for requirement in requirements} == pins.keys()
    for requirement in requirements:
        assert pins[canonicalize_name(requirement.name)] in requirement.specifier


@pytest.mark.parametrize(
    ("python", "inputs", "cause"),
    [(None, {}, "cannot set up Python"), (sys.executable, {"python": "no-such-python"}, "cannot install")],
)
def test_a_missing_python_is_an_error(site, product, tmp_path, python, inputs, cause):
    run = Job(product, tmp_path, python)(**inputs)
    assert (run.code, run.outputs, len(run.places("error"))) == (2, FAILURE, 1)
    assert cause in run.summary


def test_a_failed_install_is_an_error_and_is_not_reused(site, tmp_path):
    run = Job(tmp_path / "no product", tmp_path)()
    assert (run.code, run.outputs, len(run.places("error"))) == (2, FAILURE, 1)
    assert not list(tmp_path.glob("robots-lint-*/installed"))


def test_the_python_that_is_set_up_finds_its_library(site, product, tmp_path):
    spy = site.write("tool/bin/python", '#!/bin/sh\necho "$LD_LIBRARY_PATH" >> seen; exit 1')
    spy.chmod(0o755)
    Job(product, tmp_path, str(spy))()
    assert site.read("seen").startswith(str(site.path / "tool/lib"))


# The base of each event. Each function commits a change, checks it out, and returns the event.


def branch_off(origin, change):
    """The change is not the branch's last commit, and main moves on."""
    origin.switch("-b", "topic")
    origin.commit(change)
    origin.pad(2)
    origin.switch("main")
    origin.commit(ADDED_ON_MAIN)


def pull_request(origin, change, depth=1):
    lagging_base = origin.id()
    branch_off(origin, change)
    merge = origin.merge_commit()
    origin.check_out(merge, depth)
    return origin.pull_request(base=lagging_base, sha=merge)


def pull_request_head(origin, change, depth=1):
    branch_off(origin, change)
    origin.check_out("topic", depth)
    return origin.pull_request()


def pull_request_target(origin, change, depth=1):
    pull_request_head(origin, change, depth)
    return origin.pull_request("pull_request_target", sha="main")


def merge_queue(origin, change, depth=1):
    branch_off(origin, change)
    merge = origin.merge_commit()
    origin.check_out(merge, depth)
    return Event("merge_group", {"merge_group": {"base_sha": origin.id("main")}}, merge)


def push(origin, change, depth=1):
    before = origin.commit(ADDED_ON_MAIN)
    origin.commit(change)
    origin.pad(2)
    origin.check_out("main", depth)
    return origin.push("main", before)


def new_branch(origin, change, depth=1):
    pull_request_head(origin, change, depth)
    return origin.push("topic", ZEROS)


def forced_push(origin, change, depth=1):
    pull_request_head(origin, change, depth)
    return origin.push("topic", "1" * 40, forced=True)


every_event = pytest.mark.parametrize(
    "happen",
    [pull_request, pull_request_head, pull_request_target, merge_queue, push, new_branch, forced_push],
)


def blamed(run):
    """The URLs in the summary's table of changes."""
    return re.findall(r"\| (?:blocked|allowed) \| (\S+) \|", run.summary)


@every_event
@pytest.mark.parametrize("depth", [1, 0])
def test_a_harmless_change_passes_and_is_all_that_is_shown(origin, action, happen, depth):
    event = happen(origin, HARMLESS, depth)
    refs = git("for-each-ref")
    run = action(event)
    assert (run.code, run.outputs["changed"], blamed(run)) == (0, "true", ["/cart"])
    assert git("for-each-ref") == refs
    assert depth or git("rev-parse", "--is-shallow-repository") == "false"


@every_event
def test_new_only_hides_the_findings_of_the_base(origin, action, happen):
    origin.commit({"old/robots.txt": CLOSED_ADMIN + "Disallow: old\n"})
    event = happen(origin, {"README": ""})
    # The expression that the docs once gave for new-only.
    base = event.payload.get("pull_request", {}).get("base", {}).get("sha") or event.payload.get("before", "")
    for inputs in ({}, {"base": base}):
        run = action(event, new_only="true", **inputs)
        assert (run.code, run.outputs["changed"]) == (0, "false")
        assert "no new problems" in run.summary


@every_event
def test_a_base_that_cannot_be_fetched_is_never_no_change(origin, action, happen):
    event = happen(origin, HARMLESS)
    origin.disconnect()
    run = action(event)
    assert (run.code, run.outputs["changed"]) == (0, "unknown")
    assert "cannot find the base commit" in run.summary
    assert "fetch-depth: 0" in run.summary
    assert len(run.places("warning")) == 1


@pytest.mark.parametrize("happen", [pull_request, pull_request_head, merge_queue, push, new_branch])
def test_a_full_clone_needs_no_origin(origin, action, happen):
    event = happen(origin, HARMLESS, depth=0)
    origin.disconnect()
    assert blamed(action(event)) == ["/cart"]


def test_a_long_branch_is_deepened_in_steps(origin, action):
    origin.pad(700)
    branch_off(origin, HARMLESS)
    origin.pad(120)
    origin.check_out("topic")
    assert blamed(action(origin.pull_request())) == ["/cart"]
    assert git("rev-parse", "--is-shallow-repository") == "true"


def test_a_branch_that_shares_no_commit_has_a_missing_base(origin, action):
    origin.pad(6000)
    origin.switch("--orphan", "topic")
    origin.commit(HARMLESS)
    origin.check_out("topic")
    run = action(origin.push("topic", ZEROS))
    assert (run.outputs["changed"], "merge base of main and HEAD" in run.summary) == ("unknown", True)
    assert git("rev-parse", "--is-shallow-repository") == "false"


def test_an_origin_that_wants_a_password_causes_no_prompt(origin, action, monkeypatch):
    class Private(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(401)
            self.send_header("WWW-Authenticate", 'Basic realm="git"')
            self.end_headers()

    event = push(origin, HARMLESS)
    prompt = origin.repo.write("../prompt", "#!/bin/sh\ntouch asked\n")
    prompt.chmod(0o755)
    git("config", "core.askPass", str(prompt))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Private) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        git("remote", "set-url", "origin", f"http://127.0.0.1:{server.server_port}/site.git")
        run = action(event)
        server.shutdown()
    assert (run.outputs["changed"], "terminal prompts disabled" in run.summary) == ("unknown", True)
    assert not Path("asked").exists()


def test_a_shortcut_to_an_older_commit_is_not_taken_for_the_merge_base(origin, action):
    """The branch has merged main. Main's tip is far from that commit, but near an older one through a side branch."""
    lagging_base = origin.id()
    origin.switch("-b", "side")
    origin.commit({"side": ""})
    origin.switch("main")
    branch_off(origin, HARMLESS)
    origin.switch("topic")
    origin.repo.git("merge", "-q", "--no-edit", "main")
    origin.switch("main")
    origin.pad(80)
    origin.repo.git("merge", "-q", "--no-edit", "side")
    origin.check_out("topic")
    assert blamed(action(origin.pull_request(base=lagging_base))) == ["/cart"]


def test_a_ref_that_an_earlier_job_left_is_not_trusted(origin, action):
    origin.pad(20)
    earlier = origin.id()
    origin.commit(ADDED_ON_MAIN)
    event = new_branch(origin, HARMLESS, depth=10)
    git("update-ref", "refs/remotes/origin/main", earlier)
    assert blamed(action(event)) == ["/cart"]


def test_a_pull_request_that_is_run_again_after_its_merge(origin, action):
    event = pull_request_head(origin, HARMLESS)
    origin.repo.git("merge", "-q", "--no-edit", "topic")
    assert blamed(action(event)) == ["/cart"]


def test_a_sparse_checkout(origin, action):
    before = origin.id()
    origin.commit(HARMLESS)
    origin.check_out("main", 1, "--filter=blob:none")
    git("sparse-checkout", "set", "shop")
    assert blamed(action(origin.push("main", before))) == ["/cart"]


@pytest.mark.parametrize(
    ("name", "sha", "inputs"),
    [
        ("pull_request_target", "main", {}),
        ("pull_request_target", "main", {"base": ""}),
        ("pull_request_target", "main~", {}),
        ("pull_request", "topic", {}),
    ],
)
def test_a_checkout_of_the_base_is_an_error(origin, action, name, sha, inputs):
    branch_off(origin, CLOSING)
    origin.check_out("main")
    run = action(origin.pull_request(name, base="main~", sha=sha), **inputs)
    assert (run.code, run.outputs) == (2, FAILURE)
    [(_, _, message)] = run.annotations
    assert "is not being checked" in message and "ref: ${{ github.event.pull_request.head.sha }}" in message


def test_a_pull_request_that_is_checked_out_beside_its_base(origin, action):
    event = pull_request_target(origin, HARMLESS)
    proposed = Path.cwd()
    origin.check_out("main")
    proposed.rename("proposed")
    assert blamed(action(event, working_directory="proposed")) == ["/cart"]
    assert action(event, paths="proposed").outputs["changed"] == "true"


def test_a_checkout_without_git_has_a_missing_base(project, action):
    project.write("robots.txt", OPEN)
    run = action(Event("push", {"before": "1" * 40}))
    assert (run.outputs["changed"], "cannot find the base commit" in run.summary) == ("unknown", True)


def test_runs_that_ask_for_no_base(origin, action):
    event = push(origin, HARMLESS)
    runs = [
        action(event, base=""),
        action(origin.push("main", ZEROS)),
        action(origin.push("main", origin.id("main~3"), deleted=True)),
        action(Event("schedule", {"schedule": "0 0 * * *"})),
    ]
    for run in runs:
        assert run[:3] == (0, [], {"errors": "0", "warnings": "0", "changed": "unknown"})


def test_a_forced_push_to_the_default_branch_is_not_compared_with_itself(origin, action):
    push(origin, HARMLESS)
    run = action(origin.push("main", "1" * 40, forced=True))
    assert (run.outputs["changed"], "cannot find the base commit" in run.summary) == ("unknown", True)


@pytest.mark.parametrize("base", ["stable", "origin/stable", "refs/heads/stable", "v1", "HEAD~3", None])
def test_a_named_base_is_fetched(origin, action, base):
    event = push(origin, HARMLESS)
    origin.repo.git("branch", "stable", "main~3")
    origin.repo.git("tag", "-m", "v1", "v1", "main~3")
    run = action(origin.push("main", origin.id("main~")), base=base or event.payload["before"])
    assert blamed(run) == ["/cart"]


def test_fetching_never_shortens_the_history(origin, action):
    push(origin, HARMLESS, depth=4)
    origin.repo.git("branch", "stable", "main~")
    assert action(base="stable").outputs["changed"] == "false"
    assert git("rev-list", "--count", "HEAD") == "4"


@pytest.mark.parametrize(
    ("files", "name"), [(NEXT, "lib/paths.ts"), (HUGO, "layouts/robots.txt")], ids=["next", "hugo"]
)
def test_a_framework(repo, action, files, name):
    origin = Origin(repo)
    before = origin.commit(files)
    origin.commit({name: files[name].replace("/admin", "/admin/")})
    origin.check_out("main")
    run = action(
        origin.push("main", before), expect="/admin/* must be blocked for Googlebot", fail_on="never"
    )
    assert run.outputs["changed"] == "true"
    assert "1 of 1 expectation holds" in run.summary


# The guard, with no config


def accepted(origin, change):
    """The change with the lock that `accept` writes for it. The origin is left as it was."""
    origin.repo.lay(change)
    assert origin.repo.run("accept").code == 0
    lock = origin.repo.read("robots-lint.lock")
    origin.repo.git("stash", "--include-untracked")
    return change | {"robots-lint.lock": lock}


@every_event
def test_closing_the_site_fails_on_its_line(origin, action, happen):
    run = action(happen(origin, CLOSING))
    assert (run.code, run.outputs["errors"], run.outputs["changed"]) == (1, "1", "true")
    assert run.places("error") == [("robots.txt", "2", "risky-change")]
    assert "robots-lint accept" in run.annotations[0][2]


@every_event
def test_closing_the_site_passes_once_it_is_accepted(origin, action, happen):
    origin.commit(ADDED_ON_MAIN)
    run = action(happen(origin, accepted(origin, CLOSING)))
    assert (run.code, run.outputs["errors"], run.outputs["changed"]) == (0, "0", "true")
    assert "robots-lint.lock accepts a risk in robots.txt" in run.summary


@pytest.mark.parametrize("has_lock", [True, False])
def test_closing_the_site_fails_where_the_base_cannot_be_fetched(origin, action, has_lock):
    if has_lock:
        origin.commit(accepted(origin, {}))
    event = pull_request(origin, CLOSING)
    origin.disconnect()
    run = action(event)
    assert (run.code, [place[:2] for place in run.places("error")]) == (1, [("robots.txt", "2")])
    assert run.outputs["changed"] != "false"


@pytest.mark.parametrize(
    ("files", "name", "edit", "line"),
    [(NEXT, "app/robots.ts", ("===", "!=="), "3"), (HUGO, "layouts/robots.txt", ("if ", "if not "), "2")],
    ids=["next", "hugo"],
)
def test_an_inverted_switch_fails_on_its_line(repo, action, files, name, edit, line):
    origin = Origin(repo)
    before = origin.commit(files)
    origin.commit({name: files[name].replace(*edit)})
    origin.check_out("main")
    run = action(origin.push("main", before))
    assert (run.code, run.places("error")) == (1, [(name, line, "risky-change")])
