"""The names by which methods are chosen. It imports nothing, so that settings stay light."""

SELECTORS = (
    'npdod',
    'random',
    'margin',
    'aod',
    'dod',
    'eod',
    'ted',
    'laprdd',
    'npaod',
    'npeod',
    'npgod',
    'npiod',
)
KERNELS = ('linear', 'gaussian', 'polynomial', 'sigmoid')
CRITERIA = ('D', 'A', 'E', 'G', 'I')
