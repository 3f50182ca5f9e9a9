# Without what makes the default recipe strong: the baseline that papers call "source only".
format: 1
recolour: false
frozen_norm: false
