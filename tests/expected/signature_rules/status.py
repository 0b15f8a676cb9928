from ferrule import Preset
from ferrule.rules import Status

preset = Preset(
    rules=Status(
        "status",
        create="status_new",
        destroy="status_free",
        code="status_code",
        message="status_text",
        ok=1,
        exclude="status_set",
    )
)
