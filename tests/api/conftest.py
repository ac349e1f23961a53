import sys

if sys.platform != "win32":
    import uvloop

    def pytest_asyncio_loop_factories():
        """The loop that the service runs on, which is also the quicker."""
        return {"uvloop": uvloop.new_event_loop}
