import pytest

from sitebuild.static_server import StaticServer
from tests.browser.share.host import Host


@pytest.fixture(scope="session")
def host_server(tmp_path_factory):
    with StaticServer(tmp_path_factory.mktemp("host")) as server:
        # Another name as well as another port, so that the browser treats it as another site.
        server.origin = server.origin.replace("127.0.0.1", "localhost")
        server.url = server.url.replace("127.0.0.1", "localhost")
        yield server


@pytest.fixture
def new_host(new_page, host_server, site_url):
    return lambda **options: Host(
        new_page(origins=[host_server.origin], **options), host_server, site_url
    )


@pytest.fixture(scope="module")
def host(open_monitored_page, host_server, site_url):
    """One page for a whole module, with a sandboxed lab in view and room to scroll."""
    with open_monitored_page(origins=[host_server.origin]) as page:
        host = Host(page, host_server, site_url)
        yield host.open(host.build_iframe(), '<div style="height:3000px"></div>').wait_until_idle()
