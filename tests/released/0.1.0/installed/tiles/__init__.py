"""Made by Ferrule 0.1.0. The native module takes this package's place."""

from ferrule.shipped import import_shipped

import_shipped(
    __name__,
    name='tiles',
    file='native.module.abi3.so',
    parents=['ledger', 'shapes'],
    libraries={'ledger_core/libledger_core.so': 'ledger_core>=1.0'},
    load_globally=False,
)
