"""A template in the terminal."""

from eatm.report.run import LearnedRun


def print_run(run: LearnedRun) -> None:
    for aspect in run.template.aspects:
        print(f"\n{aspect.id} {aspect.name}: {', '.join(aspect.words)}")
        for pattern in aspect.patterns[:5]:
            print(f"{pattern.support:6}  {pattern.text}")
