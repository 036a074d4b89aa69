"""What `trailbench run` becomes: Snakemake, on this workflow. The library itself never imports Snakemake."""

import sys

from snakemake import cli
from snakemake.exceptions import print_exception

from trailbench.cli.running import snakemake_arguments
from trailbench.errors import TrailbenchError


def main(words: list[str]) -> bool:
    parser, arguments = cli.parse_args(snakemake_arguments(words, cli.get_profile_dir))
    if arguments.cores is None and arguments.jobs is None:  # no flag or profile has set either
        arguments.cores = cli.parse_cores("all")
    return bool(cli.args_to_api(arguments, parser))


if __name__ == "__main__":
    try:
        sys.exit(not main(sys.argv[1:]))
    except TrailbenchError as error:
        sys.exit(f"trailbench: {error}")
    except Exception as error:
        print_exception(error)
        sys.exit(1)
