"""Where settings come from, and which source wins."""

import pytest

from support.settings import CONFIG, refusal, resolved


@pytest.fixture
def both(machine):
    machine.file(machine.home / CONFIG, "environment: {GLOBAL: set}")
    machine.file(CONFIG, "environment: {PROJECT: set}")
    return machine


def test_each_layer_overrides_those_below_it(machine):
    machine.file(machine.home / CONFIG, "environment: {B: global, C: global, D: global}")
    machine.file(CONFIG, "environment: {C: project, D: project}")
    flags = ["-c", "environment.D=flag", "--default-config", "environment={A: low, B: low}"]
    assert resolved(machine, *flags) == {
        "environment": {"A": "low", "B": "global", "C": "project", "D": "flag"}
    }


@pytest.mark.parametrize(
    ("flags", "names"),
    [
        ([], ["GLOBAL", "PROJECT"]),
        (["--no-global-config"], ["PROJECT"]),
        (["--no-project-config"], ["GLOBAL"]),
        (["--no-config"], []),
        (["--config-file", "other.yaml"], ["OTHER"]),
        (["--config-file", "~/other.yaml", "--no-config"], ["AT_HOME"]),
    ],
)
def test_flags_choose_the_files(both, flags, names):
    both.file("other.yaml", "environment: {OTHER: set}")
    both.file(both.home / "other.yaml", "environment: {AT_HOME: set}")
    assert list(resolved(both, *flags).get("environment", {})) == names


def test_variables_move_the_global_file(both):
    for name in ("MCP_CONSOLE_HOME", "SANDCELL_HOME"):
        both.file(both.outside / name / "config.yaml", f"environment: {{{name}: set}}")
        both.env[name] = str(both.outside / name)
        assert list(resolved(both)["environment"]) == [name, "PROJECT"]


def test_the_project_file_loads_without_a_home(both):
    del both.env["HOME"]
    assert resolved(both) == {"environment": {"PROJECT": "set"}}


def test_the_global_file_is_never_a_project_file(both):
    both.project = both.home
    assert resolved(both, "--no-project-config") == {"environment": {"GLOBAL": "set"}}
    assert resolved(both, "--no-global-config") == {}


def test_a_list_replaces_the_list_below(machine):
    machine.file(CONFIG, "sandbox: {filesystem: {deny: [a, b], read_only: c}}")
    assert resolved(machine, "-c", "sandbox.filesystem.deny=d") == {
        "sandbox": {"filesystem": {"deny": ["d"], "read_only": ["c"]}}
    }


def test_a_word_replaces_a_mapping(machine):
    machine.file(CONFIG, "sandbox: {profile: {inherit_codex: {fallback: workspace}}}")
    assert resolved(machine, "-c", "sandbox.profile=inherit_codex") == {
        "sandbox": {"profile": "inherit_codex"}
    }


def test_null_clears_a_mapping_so_that_it_can_be_rebuilt(machine):
    machine.file(CONFIG, "sandbox: {hide_secrets: true, profile: workspace}")
    assert resolved(machine, "-c", "sandbox=null") == {}
    assert resolved(machine, "-c", "sandbox=null", "-c", "sandbox.profile=workspace") == {
        "sandbox": {"profile": "workspace"}
    }


def test_a_combination_is_judged_once_the_layers_are_merged(machine):
    machine.file(CONFIG, "sandbox: {network: {proxy: {socks5: tcp}}}")
    limited = ["-c", "sandbox.network.proxy.mode=limited"]
    assert "config.yaml:1: sandbox.network.proxy.socks5" in refusal(machine, *limited)
    assert resolved(machine, *limited, "-c", "sandbox.network.proxy.socks5=null") == {
        "sandbox": {"network": {"proxy": {"mode": "limited"}}}
    }


def test_a_mistake_is_reported_even_where_a_higher_layer_covers_it(machine):
    machine.file(CONFIG, "sandbox: {profile: nope}")
    assert "config.yaml:1" in refusal(machine, "-c", "sandbox.profile=workspace")


def test_a_writable_root_adds_to_the_configured_ones(machine):
    machine.file(CONFIG, "sandbox: {filesystem: {read_write: a}}")
    assert resolved(machine, "--writable-root", "[b], #c", "--writable-root", "null") == {
        "sandbox": {"filesystem": {"read_write": ["a", "[b], #c", "null"]}}
    }


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("3.10", "3.10"),
        ("007", "007"),
        ("True", "True"),
        ("no", "no"),
        ("a=b,c", "a=b,c"),
        ("'a: b'", "a: b"),
        ('"\\ud83d\\ude00"', "\N{GRINNING FACE}"),
        ("", ""),
        ("null", None),
    ],
)
def test_a_variable_keeps_its_spelling(machine, written, value):
    assert resolved(machine, "-c", f"environment.X={written}") == {"environment": {"X": value}}


def test_null_passes_a_variable_through_from_the_launch(machine):
    machine.env.update(KEPT="kept", DROPPED="dropped")
    flags = ["-c", "inherit_environment=false", "-c", "environment={KEPT: null, N: 1}"]
    done = machine.cli("sandbox", *flags, "--", "sh", "-c", "echo $KEPT $DROPPED $N")
    assert done.stdout == "kept 1\n"
