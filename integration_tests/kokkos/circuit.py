"""Entangles some qubits on PennyLane's simulator. An argument is a tool, to be set in code."""

import sys

from pennylane_lightning import lightning_kokkos_ops as simulator

QUBITS = 8

settings = simulator.InitializationSettings()
if sys.argv[1:]:
    settings.set_tools_libs(sys.argv[1])
state = simulator.StateVectorC128(QUBITS, settings)
state.Hadamard([0], False, [])
for qubit in range(1, QUBITS):
    state.CNOT([0, qubit], False, [])
print(f"{simulator.MeasurementsC128(state).expval('PauliZ', [QUBITS - 1]):.6f}", flush=True)
