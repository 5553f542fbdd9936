from benchmarks.sweep_commands import JOBS
from taxograph.cli.main import main


def test_the_timing_sweep_has_every_command():
    """It runs `demo` and `serve` apart from its list of jobs."""
    swept = {job.command.split()[0] for job in JOBS.values()} | {"demo", "serve"}
    assert swept == set(main.list_commands(None))
