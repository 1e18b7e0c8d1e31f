"""The Opsmith generator. Its interface is the `opsmith` command: these modules are private."""
