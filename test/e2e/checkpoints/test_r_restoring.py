"""What an R session can do once it has gone back to a paused copy."""

import pytest

from support.tools import RS, use_r

SEGFAULT = "tools::pskill(Sys.getpid(), 11L); Sys.sleep(60)"
MOVED = "moved to a fresh R"


def keep(client, code):
    """Run a cell. The poll that follows takes the checkpoint."""
    reply = client.r(code).ok()
    client.send()
    return reply


def crash(client, first=""):
    return client.r(f"{first}\n{SEGFAULT}").has("[worker died").notice("[restored")


@pytest.mark.parametrize(
    "prefix",
    [None, *(pytest.param(prefix, marks=pytest.mark.full) for prefix in RS)],
    ids=lambda prefix: prefix.name if prefix else "system",
)
def test_a_restored_session_is_a_whole_console(machine, prefix):
    if prefix:
        use_r(machine, prefix)
    machine.env["OPENBLAS_NUM_THREADS"] = "2"
    client = machine.serve()
    keep(
        client,
        "path <- tempfile(); writeLines('kept', path); m <- diag(300) %*% diag(300)\n"
        "set.seed(1); wanted <- runif(1); set.seed(1); plot(1:3)",
    )
    assert crash(client, "runif(1); plot(4:9); plot(9:4)").endswith("not rolled back]")
    client.r("q()").has("[restored")
    client.r("runif(1) == wanted; readLines(path); sum(m %*% m)").ok().has("TRUE", "kept", "300")
    added = client.r("abline(h = 2)").ok().plots(1)
    again = client.r("plot(1:3); abline(h = 2); invisible(dev.off())").ok().plots(1)
    assert added.images == again.images
    client.r("system('echo $((6 * 7))')").has("42")
    client.r("unlist(parallel::mclapply(1:2, \\(i) i * 11, mc.cores = 2))").has("11 22")
    client.r("toupper(readline())", stdin="yes\n").has("YES")
    client.begin(r="repeat {}")
    client.send(control="interrupt").has("[interrupted")


def test_a_connection_resumes_or_fails_aloud(client):
    keep(
        client,
        "setwd(tempdir()); writeLines(as.character(1:9000), 'rows')\n"
        "rows <- file('rows', 'r'); invisible(readLines(rows, 10))\n"
        "log <- file('log', 'w'); idle <- file('idle', 'w'); cat('be', file = idle)\n"
        "count <- pipe('wc -c', 'w'); cat(strrep('x', 777), file = count); sink(log)",
    )
    # wc ends only if the copy has let go of the pipe.
    client.r(
        "sink(); rest <- readLines(rows); close(count); writeLines('late', log); close(log)"
    ).has("777")
    notice = client.send(control="undo").ok().notice("[restored")
    assert notice.endswith("No longer open: log, pipe(wc -c)]")
    client.r("identical(readLines(rows), as.character(11:9000))").has("TRUE")
    client.r("cat('fore\n', file = idle); close(idle); readLines('idle')").has("before")
    client.r("other <- file('rows', 'r'); readLines(count)").has("lost when")
    client.r("writeLines('stale', log)").has("lost when")
    client.r("close(log); readLines('log')").ok().has("late")


def test_a_database_that_changed_is_named_and_left_intact(client):
    keep(
        client,
        "setwd(tempdir()); library(DBI)\n"
        "for (name in c('memory', 'same', 'changed', 'locked')) {\n"
        "  assign(name, dbConnect(RSQLite::SQLite(), if (name == 'memory') ':memory:' else name))\n"
        "  dbWriteTable(get(name), 't', data.frame(x = 21))\n"
        "}\n"
        "dbExecute(locked, 'begin exclusive'); .console$sql_connection(memory)",
    )
    notice = crash(client, "dbExecute(changed, 'insert into t values (1)')")
    assert notice.endswith("No longer open: changed, locked]")
    client.sql("select x * 2 from t").ok().has("42")
    client.r("dbExecute(same, 'update t set x = 55'); dbReadTable(same, 't')").ok().has("55")
    client.r("dbExecute(changed, 'delete from t')").has("Error")
    client.r("sum(dbReadTable(dbConnect(RSQLite::SQLite(), 'changed'), 't'))").ok().has("22")


def test_data_table_keeps_its_threads_and_cli_needs_none(client):
    group = "rows[, .N, keyby = k][, sum(N)]"
    keep(
        client,
        "library(data.table); loadNamespace('cli'); setDTthreads(2); threads <- getDTthreads()\n"
        f"rows <- data.table(k = sample(999, 123456, TRUE)); {group}",
    )
    keep(client, group).has("123456")  # The first checkpoint ended the live worker's pool.
    assert MOVED not in crash(client)
    client.r(f"{group}; getDTthreads() == threads").ok().has("123456", "TRUE")


def test_variables_move_to_a_fresh_r_if_threads_are_left_behind(client):
    keep(
        client,
        "library(data.table); rows <- data.table(a = 1:3); options(digits = 3)\n"
        "setwd(tempdir()); writeLines('kept', 'note'); Sys.setenv(COLOUR = 'teal')\n"
        "one <- new.env(); two <- one; set.seed(1); wanted <- runif(1); set.seed(1)\n"
        "db <- DBI::dbConnect(RSQLite::SQLite()); .console$sql_connection(db)\n"
        "later::later(function() NULL, 3600)  # Starts a thread.",
    )
    notice = crash(client)
    assert MOVED in notice
    assert notice.endswith("Not moved: db]")
    client.r("pi; readLines(file.path(tempdir(), 'note')); dir(); Sys.getenv('COLOUR')").has(
        "3.14\n", "kept", "note", "teal"
    )
    client.r("one$x <- 42; two$x; runif(1) == wanted").has("42", "TRUE")
    client.r("(function(d) d[, b := a * 11])(rows) -> .; rows$b").ok().has("11 22 33")
    client.sql("select 1").has("sql_connection")
    client.send()
    assert MOVED not in crash(client)
    client.r("two$x").has("42")
