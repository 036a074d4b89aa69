CONTEXT = Context(settings, plan.search_inputs)


@cache
def job_of(step, *wildcards):
    return step.job(CONTEXT, **dict(wildcards))


for experiment in EXPERIMENTS.values():
    for step in experiment.steps:
        job = lambda w, step=step: job_of(step, *w.items())
        outputs = step.outputs(settings)

        rule:
            name:
                step.rule
            input:
                RECORD,
                lambda w, job=job: [*job(w).inputs, *backend_inputs(settings, job(w).models)],
            output:
                outputs,
            log:
                LOGS / step.rule / outputs[0].relative_to(RESULTS).with_suffix(".log"),
            priority: Priority[step.priority]
            threads: job_resources.threads(lambda w, job=job: job(w).models)
            resources:
                **job_resources.corpus(lambda w, job=job: job(w).models),
            params:
                job=lambda w, job=job, run=step.run: arguments(
                    function=f"{run.__module__}:{run.__name__}", arguments=job(w).arguments
                ),
                content=lambda w, job=job: job(w).content,
                code=lambda w, job=job, run=step.run: fingerprint(
                    "run_step", run.__module__, *map(system_module, job(w).systems)
                ),
            shell:
                script_command("run_step")

    rule:
        name:
            f"tabulate_{experiment.name}"
        input:
            lambda w, experiment=experiment: experiment.inputs(settings),
        output:
            experiment_figures(experiment.name),
            experiment_report(experiment.name),
            [TABLES / f"{name}.csv" for name in EXPERIMENT_TABLES[experiment.name]],
            experiment.outputs(settings),
        log:
            LOGS / f"tabulate_{experiment.name}.log",
        priority: Priority.REPORTING
        localrule: True
        threads: 1
        resources:
            **job_resources.small(),
        params:
            job=lambda w, name=experiment.name: arguments(name=name, settings=settings, criteria=plan.criteria),
            content=REVIEWS,
            code=lambda w: fingerprint("tabulate_experiment", *EXPERIMENT_MODULES),
        shell:
            script_command("tabulate_experiment")

    rule:
        name:
            experiment.target
        input:
            getattr(rules, f"tabulate_{experiment.name}").output,
