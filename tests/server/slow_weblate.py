"""Weblate's own class, against the server. scripts/slow_checks.sh runs this."""

import django.conf
import pytest
from serving import serve


def test_weblate(regard, tmp_path):
    from weblate import settings_example

    # Its example settings, with nothing that needs a database or a cache server.
    settings = {name: value for name, value in vars(settings_example).items() if name.isupper()}
    memory = {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"}
    django.conf.settings.configure(
        **settings
        | {
            "DATA_DIR": str(tmp_path),
            "CACHE_DIR": str(tmp_path),
            "SECRET_KEY": "test",
            "LOGGING": {},
            "DATABASES": {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}},
            "CACHES": {"default": memory, "avatar": memory},
        }
    )
    django.setup()
    from weblate.machinery.libretranslate import LibreTranslateTranslation

    with serve(regard, env={"REGARD_API_KEY": "key"}) as server:
        machine = LibreTranslateTranslation({"url": server.url + "/", "key": "key"})
        machine.validate_settings()  # what its form calls
        assert machine.is_supported("en", "fr") and not machine.is_supported("en", "es")
        texts = [("The door is open.", None), ("You have [X9X] new messages.", None)]
        found = machine.download_multiple_translations("en", "fr", texts)
        door, messages = (found[text][0]["text"] for text, _ in texts)
        assert door == "La porte est ouverte." and "[X9X]" in messages  # its placeholder

        machine.settings["key"] = "wrong"
        with pytest.raises(Exception, match="key|403"):
            machine.download_multiple_translations("en", "fr", texts)
