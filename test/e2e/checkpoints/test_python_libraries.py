"""Libraries with threads of their own, before a checkpoint and after the return to it."""

from support import Client, Reply

MOVED = "moved to a fresh interpreter"
# Pools of several threads, however many cores there are.
THREADS = """
import os
os.environ.update(OMP_NUM_THREADS="3", OPENBLAS_NUM_THREADS="2", POLARS_MAX_THREADS="2")
"""


def crash(client: Client) -> Reply:
    client.send()  # Takes the checkpoint.
    return client.python("import os; os._exit(1)").has("[restored")


def undo(client: Client, **cell: str) -> Reply:
    client.send()
    client.send(**cell).ok()
    return client.send(control="undo").ok().has("[restored")


def test_the_scientific_libraries_carry_on_in_the_copy(client):
    client.python(
        THREADS
        + """
import tempfile, numpy as np, pandas as pd, pyarrow as pa, pyarrow.dataset, pyarrow.parquet
import scipy.fft, scipy.linalg
from sklearn.cluster import KMeans
pa.set_cpu_count(3)
points = np.repeat([[0.0, 0.0], [9.0, 9.0]], 2000, axis=0)
ones, file = np.ones((300, 300)), tempfile.mkdtemp() + "/t.parquet"
counter = (n for n in range(9))  # No move could keep this.

def work():
    pa.parquet.write_table(pa.table({"a": np.arange(40000) % 4}), file, row_group_size=5000)
    groups = pa.dataset.dataset(file).to_table().group_by("a").aggregate([]).to_pandas()
    centres = KMeans(2, n_init=1).fit(points).cluster_centers_
    product = scipy.linalg.blas.dgemm(1, ones @ ones, ones)[0, 0]
    print(next(counter), len(groups), round(centres.sum()), product,
          scipy.fft.fft2(ones, workers=2)[0, 0].real)
work()
"""
    ).has("0 4 18 90000.0 90000.0")
    for count in (1, 2):
        crash(client).lacks(MOVED)
        client.python("work()").has(f"{count} 4 18 90000.0 90000.0")
    undo(client, python="work()").lacks(MOVED)
    client.python("work()").has("3 4 18 90000.0 90000.0")


def test_duckdb_keeps_its_tables_and_its_threads(client):
    query = "SELECT count(DISTINCT range) AS n, 'threads=' || current_setting('threads') FROM t"
    client.sql("SET threads = 3; CREATE TABLE t AS FROM range(500000)").ok()
    client.python("import duckdb\nown = duckdb.connect()\nduckdb.sql('CREATE TABLE u AS SELECT 7')")
    client.sql(query).has("500000", "threads=3")
    for _ in range(2):
        crash(client).lacks(MOVED)
        client.sql(query).has("500000", "threads=3")
    undo(client, sql="DROP TABLE t").lacks(MOVED)
    client.sql(f"SET threads = 2; {query}").has("500000", "threads=2")
    client.python("own.close(); duckdb.sql('FROM u').fetchall()").has("[(7,)]")


def test_duckdb_never_reads_files_that_changed_after_the_checkpoint(client):
    client.python("x = 42")
    client.sql(
        "SET threads = 1; SET memory_limit = '24MB';"
        "CREATE TABLE big AS SELECT hash(range) AS h, 1 AS one FROM range(5000000);"
        "SELECT 'spilled=' || (count(*) > 0) FROM duckdb_temporary_files()"
    ).has("spilled=true")
    crash(client).lacks(MOVED)
    client.sql("SELECT sum(one) FROM big WHERE h > 0 OR one = 1").has("5000000")
    rewrite = "CREATE OR REPLACE TABLE big AS SELECT hash(range + 1) AS h FROM range(5000000)"
    undo(client, sql=rewrite).has(MOVED, "Not moved: the SQL tables")
    client.sql("FROM big").has("does not exist")

    attach = "_console.sql_connection().execute(f\"ATTACH '{os.environ['TMPDIR']}/f.db' AS f\")"
    client.python(f"import os\n{attach}").ok()
    client.sql("CREATE TABLE f.t AS SELECT 100 AS n; CREATE TABLE kept AS SELECT 11 AS n").ok()
    undo(client, sql="INSERT INTO f.t VALUES (200)").has(MOVED, "attached database f")
    client.python(f"{attach}\nx").has("42")
    client.sql("SELECT sum(n) FROM (FROM f.t UNION ALL FROM kept)").has("311")


DEFINITIONS = """
import collections, dataclasses, enum, functools, os, random, sys, typing, xml.dom.minidom
T = typing.TypeVar("T")
Point = collections.namedtuple("Point", "x y")

class Colour(enum.Enum):
    RED = 1
    def loud(self): return self.name + "!"

@dataclasses.dataclass
class Box(typing.Generic[T]):
    items: list = dataclasses.field(default_factory=list)
    made = 0
    def __post_init__(self): Box.made += 1
    @property
    def size(self): return len(self.items)

class Crate(Box):
    __slots__ = ("label",)
    def __repr__(self): return "crate of " + super().__repr__()

@functools.cache
def fib(n): return n if n < 2 else fib(n - 1) + fib(n - 2)

def make_counter():
    n = 0
    def add():
        nonlocal n
        n += 1
    return add, lambda: n

def fail():
    raise ValueError("from the first cell")

add, read = make_counter()
items = [Point(1, 2), Colour.RED]
box = Crate(items)
random.seed(1); expected = random.random(); random.seed(1)
os.chdir(os.environ["TMPDIR"]); os.environ["KEPT"] = "yes"; sys.path.append("/kept")
"""
CHECK_DEFINITIONS = """
add()
assert read() == 1 and fib(20) == 6765 and random.random() == expected
assert box.items is items and isinstance(box, Box) and Box.made == 1 and box.size == 2
assert items[1] is Colour(1) and items[1].loud() == "RED!" and items[0].y == 2
assert dataclasses.asdict(Box([1])) == {"items": [1]} and repr(box).startswith("crate of")
assert os.path.samefile(".", os.environ["TMPDIR"]) and os.environ["KEPT"] and "/kept" in sys.path
assert xml.dom.minidom and not [name for name in os.listdir() if name.startswith("move-")]
fail()
"""


def test_polars_moves_to_a_fresh_interpreter_once_it_has_started_its_pool(client):
    client.python(THREADS + "import polars as pl, numpy as np, pandas as pd").ok()
    crash(client).lacks(MOVED)
    client.python(DEFINITIONS).ok()
    client.python(
        """
def build():
    part = pl.DataFrame({"a": range(50000)}).with_columns(
        kind=(pl.col("a") % 3).cast(str).cast(pl.Categorical), pair=pl.concat_list("a", "a"),
        when=pl.col("a").cast(pl.Datetime("ns", "UTC")), record=pl.struct("a"), nothing=None)
    return pl.concat([part, part[5:]], rechunk=False)
frame = build()
column, empty, groups = frame["a"], frame.clear(), frame.group_by("kind").len()
array = np.zeros((4, 4)); view = array[::-1, 1]
table = pd.DataFrame({"a": [1, 2]}); part = table[:1]
counter = (n for n in range(9))
"""
    ).ok()
    client.sql(
        "CREATE TABLE t AS SELECT 40 AS n; CREATE TEMP TABLE u AS SELECT 2 AS m;"
        "CREATE VIEW v AS FROM t; CREATE TEMP VIEW w AS FROM u"
    ).ok()
    work = """
view += 1
part.iloc[0, 0] = 9
assert table.a[0] == 1
assert frame.equals(build()) and empty.schema == frame.schema and column.equals(frame["a"])
frame.group_by("kind").len().height, float(array.sum())
"""
    crash(client).has("cannot run polars", MOVED, "Not moved: counter]")
    assert client.python(work).text.strip() == "(3, 4.0)"
    undo(client, python="del frame").has(MOVED).lacks("Not moved")
    client.python(work).has("(3, 8.0)")
    client.python(CHECK_DEFINITIONS).has('raise ValueError("from the first cell")')
    client.sql("SELECT 'sum=' || (n + m) FROM v, w").has("sum=42")


def test_an_unknown_thread_forces_a_move_that_no_variable_can_stop(client):
    client.python(
        DEFINITIONS
        + """
import ctypes, threading
def start_native_thread():
    libc = ctypes.CDLL(None)
    libc.pthread_create(ctypes.byref(ctypes.c_ulong()), None, libc.pause, None)
start_native_thread()

class Hangs:
    def __reduce__(self): threading.Event().wait()
class Crashes:
    def __reduce__(self): os._exit(1)
class WillNotLoad:
    def __reduce__(self): return int, ("x",)
hangs, crashes, unloadable, last = Hangs(), Crashes(), WillNotLoad(), [items]
"""
    ).ok()
    crash(client).has(MOVED, "Not moved: hangs, crashes, unloadable]")
    client.python("assert last[0] is items" + CHECK_DEFINITIONS).has("from the first cell")
