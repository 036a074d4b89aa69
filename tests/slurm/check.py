"""A small workflow through profiles/slurm. run.sh starts the Slurm that this needs."""

import json
import os
import subprocess
import sys
from collections import Counter
from itertools import combinations
from pathlib import Path

from support.project import QUESTIONS, ROOT, Project, question, wait_until, write_pdf
from support.scripted import Reply, ScriptedServer, is_probe
from support.vllm import launches, living
from trailbench.analysis.tables import TABLE_NAMES

PROFILE = ["--profile", str(ROOT / "profiles/slurm"), "--slurm-init-seconds-before-status-checks", "1"]
KEY = {"MY_KEY": "key-of-the-judge"}
SECRETS = KEY | {"MY_PASSWORD": "password-of-the-file"}
SYSTEMS = ["closed_book", "oracle"]
seen = set()


def check(claim, holds, detail=""):
    print("ok  " if holds else "FAIL", claim)
    if not holds:
        sys.exit(str(detail))


def slurm(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def new_jobs():
    """What Slurm itself says of the jobs that it has had since the last call."""
    lines = slurm("scontrol", "--oneliner", "show", "job").splitlines()
    jobs = [dict(field.partition("=")[::2] for field in line.split()) for line in lines if line.startswith("JobId")]
    jobs = [job | {"rule": job["Comment"][5:].split("_wildcards_")[0]} for job in jobs if job["JobId"] not in seen]
    seen.update(job["JobId"] for job in jobs)
    for job in jobs:
        print(f"     {job['JobId']:>3} {job['JobState']} {job['RunTime']}/{job['TimeLimit']}", job["TRES"], job["rule"])
    return jobs


def make_project(name, server):
    folder = Path(name).absolute()
    project = Project(folder, server)
    write_pdf(folder / "docs/locked.pdf", ["The code for plums is 3301"], SECRETS["MY_PASSWORD"])
    write_pdf(folder / "docs/2024/Café & bar (new).pdf", ["The code for figs is 4401"])
    project.ask([*QUESTIONS, question("pears", "It is in the handbook, for a judge to find", "north", 3)])
    vllm = folder / "vllm"
    vllm.write_text(
        '#!/bin/sh\necho "$SLURM_JOB_ID $CUDA_VISIBLE_DEVICES" >>cards\n'
        f'exec "{sys.executable}" "{ROOT}/tests/support/fake_vllm.py" "$@"\n'
    )
    vllm.chmod(0o755)
    project.config["corpora"]["mine"]["password_env"] = ["MY_PASSWORD"]
    project.config |= {"systems": SYSTEMS, "vllm": {"executable": str(vllm)}}
    project.config["models"] |= {
        "answer": {"backend": "vllm", "name": "answer", "serve_args": ["--delay", "1"]},
        "judge": server.role("judge", api_key_env="MY_KEY", retries=0),
    }
    return project


def overlap(jobs):
    return any(a["StartTime"] < b["EndTime"] and b["StartTime"] < a["EndTime"] for a, b in combinations(jobs, 2))


def tables(project):
    """Without what a clock measured. A model that runs here costs its time."""
    timed = ("seconds", "concurrency", "alone", "usd")
    return {
        name: [{k: v for k, v in row.items() if not any(word in k for word in timed)} for row in project.table(name)]
        for name in TABLE_NAMES
    }


def main():
    server = ScriptedServer().start()
    local, project = make_project("local", server), make_project("cluster", server)
    os.chdir(project.folder)

    print("The trees, with one file's password missing")
    project.run("trees", *PROFILE, env=KEY)
    jobs = new_jobs()
    check("four documents are outlined in one job", len(jobs) == 2 and "documents" in jobs[0]["rule"], project.output)

    print("Everything, with the password, while the judge's endpoint has a fault")
    server.script = lambda request: None if is_probe(request) else Reply({}, 503)
    project.run("all", "trees", *PROFILE, "--slurm-keep-successful-logs", env=SECRETS)
    jobs = new_jobs()
    rules = Counter(job["rule"] for job in jobs)
    check("all went through sbatch", rules["answer_questions"] == rules["judge_answers"] == len(SYSTEMS), rules)
    [group] = [job for job in jobs if "documents" in job["rule"] and job["rule"] != "list_documents"]
    log = Path(group["StdOut"]).read_text()
    check("the documents are one job, of one step", log.count("Building DAG of jobs") == 2, log)
    with_card = [job for job in jobs if "gpu" in job.get("TresPerJob", "")]
    check("only answering asks for a card", with_card == [job for job in jobs if job["rule"] == "answer_questions"])
    check("jobs with cards run side by side", overlap(with_card))
    check("jobs at an endpoint take turns", not overlap([job for job in jobs if job["rule"] == "judge_answers"]))
    cards = dict(map(str.split, Path("cards").read_text().splitlines()))
    check("each starts one server", len(launches()) == len(cards) == len(with_card), cards)
    check("on the card that it was given", set(cards.values()) == {"0", "1"}, cards)
    check("no server outlives its job", not living())
    check("the password reaches its job", "plums" in Path("results/mine/pages/locked.json").read_text())
    check("the key reaches its job", server.calls and set(server.keys) == {f"Bearer {KEY['MY_KEY']}"}, server.seen)
    scripts = [slurm("scontrol", "write", "batch_script", job["JobId"], "-") for job in jobs]
    written = [*map(str.encode, scripts), *(path.read_bytes() for path in Path().rglob("*") if path.is_file())]
    leaks = [
        name
        for name, value in SECRETS.items()
        for text in [*written, json.dumps(jobs).encode()]
        if value.encode() in text
    ]
    check("neither is in a command, or a file of the working folder", not leaks, leaks)
    check("the fault is reported", "server_error" in project.failures, project.failures)

    print("Again, with the fault gone")
    server.script = lambda request: None
    project.run("all", "trees", *PROFILE, env=SECRETS)
    rules = {job["rule"] for job in new_jobs()} - {"build_tables", "write_report", "write_html"}
    check("only the judging is retried", rules == {"judge_answers"} and "server_error" not in project.failures, rules)

    print("Again")
    project.run("all", "trees", *PROFILE, env=SECRETS)
    check("there is nothing to do", "Nothing to be done" in project.output and not new_jobs(), project.output)
    check("nor is there without the profile", not project.run(env=SECRETS), project.output)
    local.run(env=SECRETS)
    ours, theirs = tables(project), tables(local)
    different = {name: (ours[name], theirs[name]) for name in TABLE_NAMES if ours[name] != theirs[name]}
    check(f"a local run gives the same {sum(map(len, ours.values()))} rows of tables", not different, different)

    print("With Snakemake killed while a server answers")
    project.config["models"]["answer"]["serve_args"] = ["--delay", "300"]
    run = project.start("results/mine/answers/oracle.jsonl", *PROFILE, env=SECRETS)
    wait_until(living)
    run.kill()
    wait_until(lambda: not slurm("squeue", "--noheader") and not living(), 90)
    [job] = new_jobs()
    check("the job and its server end", "has ended" in Path(job["StdOut"]).read_text())


if __name__ == "__main__":
    main()
