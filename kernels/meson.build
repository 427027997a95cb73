# Embeds the kernels.
