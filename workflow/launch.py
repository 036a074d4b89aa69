"""What `trailbench run` becomes: Snakemake, on this workflow. The library itself never imports Snakemake."""

import sys
from pathlib import Path

from snakemake import cli
from snakemake.exceptions import print_exception

from trailbench.cli.running import ASK_AGAIN, snakemake_arguments, working_folder
from trailbench.errors import TrailbenchError
from trailbench.pipeline.last_run import note_failure


def main(words: list[str]) -> bool:
    """Run Snakemake. A failure is noted in the results, even one that comes before the workflow is read."""
    folder = Path.cwd() / working_folder(words)
    passed = False
    is_dry = False
    try:
        parser, arguments = cli.parse_args(snakemake_arguments(words, cli.get_argument_parser(), cli.get_profile_dir))
        is_dry = arguments.dryrun
        if arguments.cores is None and arguments.jobs is None:  # no flag or profile has set either
            arguments.cores = cli.parse_cores("all")
        if ASK_AGAIN in words:
            arguments.forcerun = {*arguments.forcerun, "import_answers"}
        passed = bool(cli.args_to_api(arguments, parser))
    except SystemExit as stop:
        passed = not stop.code  # as after `-h`
        raise
    finally:
        if not (passed or is_dry):
            note_failure(folder)
    return passed


if __name__ == "__main__":
    try:
        sys.exit(not main(sys.argv[1:]))
    except TrailbenchError as error:
        sys.exit(f"trailbench: {error}")
    except Exception as error:
        print_exception(error)
        sys.exit(1)
