"""Interrupts, forks, and the ways in which R starts and ends."""

import pytest


@pytest.mark.parametrize(
    "code",
    [
        "{ cat('begun\\n'); repeat {} }",
        "{ cat('begun\\n'); repeat Sys.sleep(600) }",
        "{ warning('pending'); cat('begun\\n'); repeat Sys.sleep(600) }",
        "for (i in 1:9) system('echo begun; while :; do sleep 0.05; done')",
        "parallel::mclapply(1:2, function(i) { cat('begun\\n'); repeat {} }, mc.cores = 2)",
    ],
)
def test_an_interrupt_stops_the_cell_and_keeps_the_variables(console, code):
    console.begin("begun", r=f"x <- 6\n{code}\nx <- 0")
    console.send(control="interrupt").ok().has("[interrupted")
    console.r("x * 7").has("42").lacks("[interrupted")


@pytest.mark.parametrize("code", ["readline()", "(function() browser())()"])
def test_an_interrupt_stops_a_read_and_keeps_the_variables(console, code):
    console.r(f"x <- 6\n{code}\nx <- 0").has("[waiting for stdin")
    console.send(control="interrupt").ok().has("[interrupted")
    console.r("x * 7").has("42").lacks("[interrupted")


def test_code_can_catch_an_interrupt(console):
    code = "tryCatch({ cat('begun\\n'); repeat {} }, interrupt = function(i) 'caught')\n6 * 7"
    console.begin("begun", r=code)
    console.send(control="interrupt").has("caught", "42")


def test_system_gives_the_exit_status(console):
    console.r("print(system('exit 42')); system2('echo', 'hi', stdout = TRUE)").has("42", '"hi"')


def test_forks_compute_print_and_fail_without_touching_the_console(console):
    work = "function(i) { cat('child\\n'); plot(i); readline(); if (i == 2) stop('no'); i * 21 }"
    reply = console.r(f"parallel::mclapply(2:3, {work}, mc.cores = 2)")
    reply.ok().plots(0).has("child", "try-error", "63").lacks("[waiting")
    console.r("6 * 7").has("42")


def test_a_fork_that_unwinds_to_the_top_level_ends_there(console):
    job = "parallel::mcparallel(invokeRestart('abort'))"
    assert console.r(f"x <- parallel::mccollect({job})\n6 * 7").text.count("42") == 1
    console.r("6 * 8").has("48")


@pytest.mark.parametrize("code", ["q()", "q('ask')", "quit(status = 3)"])
def test_quitting_ends_the_worker_without_a_question(console, code):
    console.r(code).fails().has("[worker died").lacks("Save workspace")
    console.r("6 * 7").has("42")


def test_a_crash_ends_the_worker_without_a_menu(console):
    reply = console.r("cat('last words\\n'); tools::pskill(Sys.getpid(), 11); repeat {}")
    reply.fails().has("last words", "[worker died").lacks("Possible actions")


def test_the_users_profile_and_environment_file_are_read(machine):
    machine.file(machine.home / ".Renviron", "FROM_RENVIRON=seven\n")
    machine.file(machine.home / ".Rprofile", "options(digits = 3)\nsix <- 6\n")
    machine.serve().r("Sys.getenv('FROM_RENVIRON'); six; pi").has("seven", "[1] 6", "[1] 3.14")


def test_a_faulty_profile_is_reported_and_r_still_starts(machine):
    machine.file(machine.home / ".Rprofile", "readline('Who? ')\nstop('bad profile')\n")
    machine.serve().r("6 * 7").has("bad profile", "42")


@pytest.mark.parametrize("locale", [{}, {"LC_ALL": "C"}, {"LANG": "xx_XX.UTF-8"}], ids=str)
def test_text_is_utf8_whatever_the_locale(machine, locale):
    del machine.env["LANG"]
    machine.env.update(locale)
    reply = machine.serve().r("toupper('besançon'); nchar('λ東')")
    assert reply.text.splitlines() == ['[1] "BESANÇON"', "[1] 2"]


def test_an_r_without_its_shared_library_names_the_fix(machine):
    home = machine.outside / "R"
    machine.file(home / "bin/R", f'#!/bin/sh\nshift\nR_HOME={home} exec "$@"\n').chmod(0o755)
    machine.env["R_HOME"] = str(home)
    machine.serve().r("1").fails().has("libR.so is missing", "--enable-R-shlib")
