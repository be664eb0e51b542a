import re

import pytest

from moot_runtime.errors import SetupError
from moot_runtime.settings import ModelSettings, load


@pytest.fixture
def settings(tmp_path):
    def from_text(text, encoding="utf-8", **env):
        (tmp_path / "moot.toml").write_bytes(text.encode(encoding))
        return load({"MOOT_CONFIG": str(tmp_path / "moot.toml"), **env})

    return from_text


def test_the_environment_overrides_the_file_which_overrides_the_defaults(settings):
    text = '[models.default]\nname = "openai/a"\ncontext = 9000\n[experts.code]\nprompt = "Mine."\n'
    loaded = settings(text + "[experts.writing]\nenabled = false", MOOT_MODEL="ollama_chat/b")
    assert (loaded.model("default").name, loaded.model("default").context) == ("ollama_chat/b", 9000)
    assert list(loaded.enabled_experts) == ["general", "code", "reasoning"]
    assert loaded.experts["code"].prompt == "Mine."
    assert loaded.experts["code"].examples
    assert not any(model.local_source for model in loaded.models_in_use())


def test_a_file_saved_on_windows_reads_the_same(settings):
    text = "[thinking]\nthreshold = 0.25\n"
    assert settings(text.replace("\n", "\r\n"), "utf-8-sig") == settings(text)
    with pytest.raises(SetupError, match="must be saved as UTF-8"):
        settings(text, "utf-16")


@pytest.mark.parametrize(
    ("text", "env", "cause"),
    [
        ("[thinking", {}, "line 1|end of document"),
        ("[Thinking]", {}, "did you mean 'thinking'"),
        ("[thinking]\nthreshold = 3", {}, re.escape("thinking.threshold")),
        ("[experts.law]\nprompt = 'x'", {}, re.escape("experts.law.description: Field required")),
        ("[experts.'a.b']\nprompt = 'x'\ndescription = 'x'", {}, re.escape("experts.a.b")),
        ("[roles]\njudge = 'big'", {}, "model 'big' is neither"),
        ("", {"MOOT_API_BASE": "http://localhost:1/v1"}, "MOOT_MODEL=openai/NAME"),
        ("", {"MOOT_API_KEYS": "hunter2"}, "owner:secret"),
        ("", {"MOOT_API_KEYS": "a.b:hunter2"}, "api_keys"),
        ("", {"MOOT_API_KEYS": "a:hunter2,b:hunter2"}, "a secret of its own"),
        ("", {"MOOT_CONFIG": "absent.toml"}, re.escape("Cannot read absent.toml: No such file")),
        ("[models.default]\nname = ollama_chat/a", {}, "line 2.*needs quotes"),
        ("", {"MOOT_URL": "me:hunter2@localhost:8000"}, "url: give a URL that starts with http://"),
    ],
)
def test_a_bad_setting_is_named_and_no_secret_is_shown(settings, text, env, cause):
    with pytest.raises(SetupError, match=cause) as raised:
        settings(text, **env)
    assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("local/owner/repo", "owner/repo"),
        ("HuggingFaceTB/SmolLM2-360M-Instruct", "HuggingFaceTB/SmolLM2-360M-Instruct"),
        ("~/models/a.gguf", "~/models/a.gguf"),
        ("a.gguf", "a.gguf"),
        ("ollama_chat/llama3.2", None),
        ("hosted_vllm/Qwen/Qwen3-8B", None),
        ("gpt-4o", None),
    ],
)
def test_which_names_are_run_locally(name, source):
    assert ModelSettings(name=name).local_source == source


def test_models_on_one_back_end_share_its_lowest_stated_limit(settings):
    text = '[models.default]\nname = "openai/a"\nconcurrency = 20\n[roles]\njudge = "openai/b"'
    assert settings(text).back_ends() == {"openai": 20}
