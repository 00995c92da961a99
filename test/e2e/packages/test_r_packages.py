"""R packages, prepared through the server from a repository on loopback."""

import pytest

from support import WAIT_SECONDS, Machine, until
from support.cran import Cran
from support.web import Origin

PATIENT = {"timeout_ms": WAIT_SECONDS * 900}


@pytest.fixture
def cran(machine):
    repository = machine.enter_context(Cran())
    repository.use_on(machine)
    return repository


@pytest.fixture(scope="module")
def shared():
    """One cache and one repository, for tests that do not mind what is built already."""
    with Machine() as machine:
        repository = machine.enter_context(Cran())
        for name in ("byrequire", "bycolons", "byvalue", "optional"):
            repository.add(name)
        repository.add("probing", code="probe <- function() require('optional', quietly = TRUE)")
        repository.add("broken", files={"src/a.c": "#include <absent_header.h>\n"})
        repository.use_on(machine)
        yield machine, repository


def prepare(client, *requirements, **arguments):
    return client.send(requirements={"r": list(requirements)}, **PATIENT, **arguments)


def test_a_package_with_c_code_and_a_dependency_joins_the_live_session(shared):
    client = shared[0].serve()
    client.r("kept <- 21")
    prepare(client, "cellfast", r="cellfast::twice(kept)").ok().has("42 second").has("[prepared")
    client.r("ls(all.names = TRUE)").has('[1] "kept"')
    client.r("file.create(file.path(find.package('cellfast'), 'new'))").has("FALSE")
    client.r("""system("Rscript -e 'cellbase::edition()'")""").has("second")


def test_a_pin_comes_from_the_archive_and_a_loaded_version_needs_a_restart(shared):
    client = shared[0].serve()
    prepare(client, "cellbase", r="cellbase::edition()").ok().has("second").lacks("restart")
    prepare(client, "cellbase==1.0").ok().has("restart", "cellbase 2.0")
    client.r("cellbase::edition()").has("second")
    client.r("cellbase::edition()", control="restart").has("first")
    prepare(shared[0].serve(), "cellbase>=1", r="cellbase::edition()").ok().has("second")


def test_a_cell_prepares_what_it_loads_and_carries_on(shared):
    client = shared[0].serve()
    client.r("cat('once\\n'); library(cellbase); edition()").ok().has("once", "second")
    client.r("if (require(byrequire)) answer()").has("[1] 42")
    client.r("tryCatch(bycolons::answer(), error = function(e) 0)").has("[1] 42")
    client.r("x <- lapply('byvalue', library, character.only = TRUE); search()[2]").has("byvalue")
    client.send(requirements={"action": "get"}).has("bycolons")


def test_asking_whether_a_package_is_there_installs_nothing(shared):
    machine, cran = shared
    client = machine.serve()
    client.r("c(requireNamespace('optional', quietly = TRUE), probing::probe())").has("FALSE FALSE")
    assert "optional_1.0.tar.gz" not in cran.downloads()


def test_explicit_resolution_gives_the_usual_error_and_the_call_to_make(machine, cran):
    client = machine.serve(r={"resolution": "explicit"})
    reply = client.r("library(cellbase)").ok()
    reply.has("Error in library(cellbase)", "no package called", "requirements", "cellbase")
    client.r("cellfast::twice(1)").ok().has("no package called", "requirements", "cellfast")
    client.r("try(library(cellbase)); 1").lacks("requirements")
    assert cran.seen == []


def test_a_failed_install_shows_its_cause_and_changes_nothing(shared):
    client = shared[0].serve()
    prepare(client, "cellbase", r="kept <- 1").ok()
    prepare(client, "broken", r="kept <- 2").fails().has("absent_header.h", "Cannot install broken")
    client.r("library(Cellbase)").ok().has("Did you mean cellbase?", "no package called")
    client.r("paste(kept, cellbase::edition())").has("1 second")
    client.send(requirements={"action": "get"}).lacks("broken")


def test_what_is_built_or_installed_needs_no_network(shared):
    machine, cran = shared
    prepare(machine.serve(), "cellbase").ok()
    before = len(cran.seen)
    prepare(machine.serve(), "cellbase>=1.5", "DBI", r="cellbase::edition()").ok().has("second")
    assert len(cran.seen) == before


def test_the_workspace_neither_steers_the_resolver_nor_runs_in_it(machine, cran):
    other = machine.enter_context(Origin())
    steer = f"if (!interactive()) quit(status = 3)\noptions(repos = '{other.url}')\n"
    machine.file(".Rprofile", steer)
    machine.file(".Renviron", f"R_PROFILE_USER='{machine.project}/.Rprofile'\n")
    prepare(machine.serve(), "cellbase", r="cellbase::edition()").ok().has("second")
    assert other.connections == 0


def test_an_install_hook_reaches_only_the_repository_and_cannot_write_home(machine, cran):
    unlisted = machine.enter_context(Origin("127.0.0.2"))
    target = machine.home / "planted"
    hook = f"""
        works <- function(code) !inherits(try(code), "try-error")
        outcome <- c(
          works(writeLines("x", "{target}")),
          works(readLines("{unlisted.url}/")),
          works(readLines("{cran.url}/src/contrib/PACKAGES.gz"))
        )
    """
    cran.add("hooked", code=hook)
    prepare(machine.serve(), "hooked", r="hooked::outcome").ok().has("FALSE FALSE  TRUE")
    assert not target.exists()
    assert unlisted.connections == 0


def test_an_interrupt_stops_an_install_and_the_cell_that_waits_for_it(machine, cran):
    cran.add("endless", code="repeat Sys.sleep(1)")
    client = machine.serve()
    client.begin(r="kept <- 7; library(endless); cat('carried on')")
    until(cran.downloads, "the download")
    client.send(control="interrupt", **PATIENT).has("[interrupted").lacks("carried on")
    client.r("kept").has("[1] 7")
