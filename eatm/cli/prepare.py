"""`eatm prepare`"""

from dataclasses import dataclass, field

from omegaconf import MISSING

from eatm.settings import ModelSettings, ParsingSettings, Settings


@dataclass(kw_only=True)
class Config(ParsingSettings):
    input: str = MISSING
    out: str = "prepared/${name_of:${input}}"
    model: ModelSettings = field(default_factory=ModelSettings)


def run(config: Config) -> None:
    from eatm.experiments.preparing import prepare

    settings = Settings(**{key: value for key, value in vars(config).items() if key not in ("input", "out")})
    sizes = prepare(config.input, config.out, settings)
    print(", ".join(f"{size:,} {name}" for name, size in sizes.items()), f"in {config.out}")
