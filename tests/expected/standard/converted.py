from ferrule import Preset
from ferrule.rules import Convert

preset = Preset(
    rules=[
        Convert(
            "Maybe<T>",
            "std::optional<T>",
            get="has ? std::optional<T>(value) : std::nullopt",
            make="Maybe<T>{value.has_value(), value.value_or(T())}",
        ),
        Convert("Id", "int", make="Id{value}"),
    ]
)
