from snakemake.utils import min_version

min_version("9.27")


# There is no `configfile:` here, since Snakemake would merge a user's model role into the preset's.
# `config` holds the user's own settings, and the library lays them over config/config.yaml and the preset.
include: "workflow/setup.smk"
include: "rules/corpus.smk"
include: "rules/models.smk"
include: "rules/indexes.smk"
include: "rules/answers.smk"
include: "rules/judging.smk"
include: "rules/experiments.smk"
include: "rules/report.smk"


# Every rule gets one more parameter, by which trailbench can make a job rerun. See pipeline/staleness.py.
for declared in workflow.rules:
    if declared.input and declared.output:
        declared.set_params(rerun=rerun_parameter(declared))


rule all:
    """All that the config asks for, and the report."""
    default_target: True
    input:
        rules.write_report.output,
        rules.write_html.output,
        rules.build_tables.output,
    message:
        "Every job has ended."


rule pages:
    """The text of every page."""
    input:
        [CorpusFiles(corpus).manifest for corpus in plan.corpora],


rule trees:
    """The tree of every document."""
    input:
        [CorpusFiles(corpus).index("trees") for corpus in plan.corpora],


rule forests:
    """The forest of every corpus, and its tables."""
    input:
        [CorpusFiles(corpus).index("forest") for corpus in plan.corpora],
        [CorpusFiles(corpus).forest for corpus in plan.corpora],
        [CorpusFiles(corpus).database for corpus in plan.corpora if plan.has_tables(corpus)],


rule retrieval:
    """What each system that retrieves with no language model reads, for every question."""
    input:
        plan.each(CorpusFiles.retrieval, plan.retrievers),
