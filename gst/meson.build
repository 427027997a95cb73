# Defines the plugin.
