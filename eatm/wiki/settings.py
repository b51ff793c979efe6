"""The settings of `fetch`, for the Python API and for Hydra."""

import re
from dataclasses import dataclass
from numbers import Real

from eatm.errors import EatmError
from eatm.settings import require_integer

_LONGEST_TIMEOUT = 3600


@dataclass(kw_only=True)
class FetchSettings:
    """Which wiki to ask, how much to collect, and how patient to be.

    `depth` counts levels of sub-categories, and `limit` articles. `api`, the address of a wiki's api.php,
    takes the place of the Wikipedia in `language`. `contact` tells the wiki's operators how to reach you.
    """

    depth: int = 0
    limit: int | None = None
    language: str = "en"
    api: str | None = None
    contact: str | None = None
    timeout: float = 30.0
    retries: int = 6

    def __post_init__(self) -> None:
        require_integer("depth", self.depth, 0)
        require_integer("retries", self.retries, 0)
        if self.limit is not None:
            require_integer("limit", self.limit, 1)
        if not (isinstance(self.timeout, Real) and 0 < self.timeout <= _LONGEST_TIMEOUT):
            raise EatmError(f"timeout={self.timeout} is out of range. Give up to {_LONGEST_TIMEOUT} seconds.")
        if not re.fullmatch(r"[a-z]{2,12}(-[a-z]{1,12})*", str(self.language)):
            raise EatmError(f"language={self.language} is no Wikipedia's code. Give one such as en or de.")
        if self.api is not None and not re.fullmatch(r"https?://[^\s/]\S*", str(self.api)):
            raise EatmError(f"api={self.api} is no web address. Give one such as https://HOST/w/api.php.")
        if self.contact is not None and not re.fullmatch(r"[ -~]+", str(self.contact)):
            raise EatmError("contact must be one line of ASCII. Give an e-mail address or a web page.")

    @property
    def endpoint(self) -> str:
        return self.api or f"https://{self.language}.wikipedia.org/w/api.php"
