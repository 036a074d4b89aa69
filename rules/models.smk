rule probe_endpoint:
    input:
        RECORD,
    output:
        touch(PROBED),
    log:
        LOGS / "probe_endpoint/{role}.log",
    priority: Priority.PROBING
    localrule: True
    threads: lambda w: 1 if on_cluster() else workflow.cores
    resources:
        **job_resources.small(),
    params:
        job=lambda w: arguments(
            role=w.role, model=getattr(models, w.role), runtime=plan.runtime_for([getattr(models, w.role)])
        ),
    shell:
        RUN


for name in sorted(path.stem for path in REQUIREMENTS.glob("*.txt")):

    rule:
        name:
            f"build_{name}"
        output:
            environment_marker(settings.cache, name),
        log:
            LOGS / f"build_{name}.log",
        priority: Priority.PREPARING
        localrule: True
        threads: 1
        resources:
            **job_resources.small(minutes=60),
        params:
            job=lambda w, name=name: arguments(cache=settings.cache, name=name),
        shell:
            script_command("build_environment")
