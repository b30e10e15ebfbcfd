"""The private server's configuration: loopback only, authenticated, and calling nowhere."""

import psutil

from graphbag.server.browser import style_command

HOST = "127.0.0.1"
MEGABYTE = 1 << 20


def _share_of_memory(divisor: int, least: int, most: int) -> str:
    return f"{min(max(psutil.virtual_memory().total // divisor // MEGABYTE, least), most)}m"


def java_options() -> list[str]:
    opened = ("java.nio", "java.io", "sun.nio.ch")
    return [
        f"-Xmx{_share_of_memory(10, 512, 8192)}",
        "-XX:+UseG1GC",
        "-XX:+ExitOnOutOfMemoryError",
        "-XX:-UsePerfData",
        "-Dfile.encoding=UTF-8",
        "-Dio.netty.tryReflectionSetAccessible=true",
        *(f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in opened),
    ]


def configuration(bolt_port: int, http_port: int) -> str:
    # Browser loads third-party scripts whatever the telemetry settings say, unless this stops it.
    content_policy = (
        f"default-src 'self'; connect-src 'self' ws://{HOST}:{bolt_port}; img-src 'self' data:; "
        "style-src 'self' 'unsafe-inline'; font-src 'self' data:; worker-src 'self' blob:; "
        "form-action 'self'; frame-ancestors 'none'"
    )
    settings = {
        "server.default_listen_address": HOST,
        "server.default_advertised_address": HOST,
        "server.bolt.listen_address": f"{HOST}:{bolt_port}",
        "server.bolt.advertised_address": f"{HOST}:{bolt_port}",
        "server.http.enabled": "true",
        "server.http.listen_address": f"{HOST}:{http_port}",
        "server.http.advertised_address": f"{HOST}:{http_port}",
        "server.https.enabled": "false",
        "server.http_enabled_modules": "BROWSER",
        "dbms.security.auth_enabled": "true",
        "dbms.security.allow_csv_import_from_file_urls": "false",
        "dbms.security.http_static_content_security_policy_header": content_policy,
        "dbms.usage_report.enabled": "false",
        "client.allow_telemetry": "false",
        "server.bolt.telemetry.enabled": "false",
        "browser.remote_content_hostname_whitelist": "localhost",
        "browser.post_connect_cmd": style_command(),
        "server.memory.pagecache.size": _share_of_memory(8, 256, 16384),
        # Otherwise every stop idles for five seconds, after the databases have closed.
        "internal.dbms.bolt.netty_server_shutdown_quiet_period": "0",
        "db.tx_log.preallocate": "false",
        "db.tx_log.rotation.size": "64m",
        "db.tx_log.rotation.retention_policy": "keep_none",
    }
    return "".join(f"{key}={value}\n" for key, value in settings.items())
