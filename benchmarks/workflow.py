"""CPU for a 24-step workflow on the embedded task hub, beside DBOS and LangGraph on SQLite.

Every engine has its own process, runs the same do-nothing steps, and flushes each step's result
to disk (`synchronous = full`) before the next step begins. Bidloom's own pipeline fans out, so
both a chain and a fan-out are timed.
"""

import asyncio
import json
import sqlite3
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Annotated, TypedDict

STEPS, RUNS, WARM_UP = 24, 100, 5
PEERS = {"dbos": ["dbos"], "langgraph": ["langgraph", "langgraph-checkpoint-sqlite"]}


def timed(run):
    """Milliseconds of CPU, over all threads, and of the clock, for each run."""
    for number in range(WARM_UP):
        run(f"warm-{number}")
    cpu, wall = time.process_time(), time.perf_counter()
    for number in range(RUNS):
        assert run(f"run-{number}") == sum(range(STEPS))
    return [
        1000 * spent / RUNS for spent in (time.process_time() - cpu, time.perf_counter() - wall)
    ]


def bidloom(folder):
    import azure.durable_functions as df
    from durabletask.task import when_all

    from bidloom.host.hub import Hub
    from bidloom.host.ledger import Ledger
    from bidloom.host.sidecar import listening
    from bidloom.host.triggers import Triggers
    from bidloom.settings import Settings

    app, runner, last_step = df.DFApp(), asyncio.Runner(), asyncio.Event()

    @app.activity_trigger(input_name="number")
    async def step(number):
        if number == STEPS - 1:
            last_step.set()
        return number

    @app.orchestration_trigger(context_name="context")
    def chain(context, _):
        total = 0
        for number in range(STEPS):
            total += yield context.call_activity("step", input=number)
        return total

    @app.orchestration_trigger(context_name="context")
    def fan_out(context, _):
        return sum((yield when_all([context.call_activity("step", input=n) for n in range(STEPS)])))

    async def start():
        triggers = Triggers(app.get_functions(), Settings())
        functions = map(triggers.by_name, ("orchestrationTrigger", "activityTrigger"))
        hub = Hub(Ledger(folder / "hub.db"), *functions)
        sidecar = listening(hub)
        client = df.DurableFunctionsClient(await sidecar.__aenter__())
        return hub, client, sidecar, asyncio.create_task(hub.run())

    async def run(shape, name):
        last_step.clear()
        await client.schedule_new_orchestration(shape, instance_id=shape + name)
        await last_step.wait()
        while not hub.ledger.find(shape + name).ended:  # noqa: ASYNC110
            await asyncio.sleep(0.001)
        return int((await client.get_orchestration_state(shape + name)).serialized_output)

    with runner:
        hub, client, *_alive = runner.run(start())
        return [timed(lambda name, s=s: runner.run(run(s, name))) for s in ("chain", "fan_out")]


def dbos(folder):
    from dbos import DBOS
    from sqlalchemy import Engine, event

    event.listen(Engine, "connect", lambda db, _: db.execute("pragma synchronous = full"))
    url = f"sqlite:///{folder / 'dbos.db'}"
    DBOS(config={"name": "peer", "system_database_url": url, "log_level": "ERROR"})

    @DBOS.step()
    def step(number):
        return number

    @DBOS.step()
    async def async_step(number):
        return number

    @DBOS.workflow()
    def chain():
        return sum(step(number) for number in range(STEPS))

    @DBOS.workflow()
    async def fan_out():
        return sum(await asyncio.gather(*(async_step(number) for number in range(STEPS))))

    DBOS.launch()
    with asyncio.Runner() as runner:
        figures = [timed(lambda _: chain()), timed(lambda _: runner.run(fan_out()))]
        DBOS.destroy()
    return figures


def langgraph(folder):
    from langgraph.checkpoint.sqlite import SqliteSaver
    from langgraph.graph import START, StateGraph

    class State(TypedDict):
        total: Annotated[int, lambda a, b: a + b]

    database = sqlite3.connect(folder / "graph.db", check_same_thread=False)
    database.execute("pragma synchronous = full")

    def shaped(chained):
        graph = StateGraph(State)
        for number in range(STEPS):
            graph.add_node(f"step{number}", lambda _, number=number: {"total": number})
            graph.add_edge(f"step{number - 1}" if chained and number else START, f"step{number}")
        flow = graph.compile(checkpointer=SqliteSaver(database))

        def run(name):
            config = {"configurable": {"thread_id": f"{chained}{name}"}, "recursion_limit": 99}
            return flow.invoke({"total": 0}, config, durability="sync")["total"]

        return run

    return [timed(shaped(chained=True)), timed(shaped(chained=False))]


def main():
    commands = {"bidloom": [sys.executable]} | {
        name: ["uv", "run", "-q", "--no-project", *(f"--with={p}" for p in packages), "python"]
        for name, packages in PEERS.items()
    }
    results = {
        name: json.loads(subprocess.check_output([*command, "-m", "benchmarks.workflow", name]))
        for name, command in commands.items()
    }
    print("| Shape | Engine | CPU ms | Wall ms | CPU against Bidloom |\n|---|---|---|---|---|")
    for index, shape in enumerate(("24 in a chain", "24 side by side")):
        for name, figures in results.items():
            cpu, wall = figures[index]
            ratio = cpu / results["bidloom"][index][0]
            print(f"| {shape} | {name} | {cpu:.1f} | {wall:.1f} | {ratio:.1f}x |")


if __name__ == "__main__":
    if len(sys.argv) == 1:
        main()
    else:
        with tempfile.TemporaryDirectory() as scratch:
            print(json.dumps(globals()[sys.argv[1]](Path(scratch))))
