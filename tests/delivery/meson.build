# The plugin's interface is compared with docs/interface.ini here.
