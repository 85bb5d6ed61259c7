"""Where the language model is. Only the operator names it, never a rules file."""

from dataclasses import dataclass, field

from bot.environment import Environment, SettingsError

_PATH = "/chat/completions"


@dataclass(frozen=True, slots=True)
class Endpoint:
    url: str = field(repr=False)  # of the request; its query may hold a secret
    model: str
    key: str = field(default="", repr=False)

    @classmethod
    def read(cls, env: Environment) -> "Endpoint | None":
        if not env.get("FOLLOWUP_LLM_URL"):
            return None
        if not (model := env.get("FOLLOWUP_LLM_MODEL")):
            raise SettingsError("set FOLLOWUP_LLM_MODEL to the name of a model at FOLLOWUP_LLM_URL")
        return cls(_read_url(env), model, _read_key(env))


def _read_url(env: Environment) -> str:
    url = env.url("FOLLOWUP_LLM_URL", "http://127.0.0.1:11434/v1")
    if url.user or url.password:
        raise SettingsError("FOLLOWUP_LLM_URL must hold no login; put the key in FOLLOWUP_LLM_KEY")
    return str(url.with_path(url.path.rstrip("/").removesuffix(_PATH) + _PATH, keep_query=True))


def _read_key(env: Environment) -> str:
    if not (env.get("FOLLOWUP_LLM_KEY") or env.get("FOLLOWUP_LLM_KEY_FILE")):
        return ""
    key = env.secret("FOLLOWUP_LLM_KEY", "the endpoint's key").strip()
    if not (key.isascii() and key.isprintable()):
        raise SettingsError("FOLLOWUP_LLM_KEY has a line break or a character that no key has")
    return key
