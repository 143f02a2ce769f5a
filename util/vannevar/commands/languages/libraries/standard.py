"""The modules that come with each language. A rule for a library approves none of them."""

from __future__ import annotations

# Those that the Python which runs Vannevar may not have as a source file: compiled, removed, or newer.
PYTHON = frozenset(
    """aifc annotationlib array asynchat asyncore audioop binhex cgi cgitb chunk cmath compression crypt dbm distutils
    ensurepip fcntl formatter grp idlelib imghdr imp lib2to3 mailcap mmap msilib msvcrt nis nntplib nt ossaudiodev
    parser pipes posix profiling pwd pyexpat readline resource select smtpd sndhdr spwd sunau symbol syslog telnetlib
    termios test tkinter turtle turtledemo uu venv winreg winsound xdrlib""".split()
)
JAVASCRIPT = frozenset(
    """assert async_hooks buffer bun child_process cluster console constants crypto dgram diagnostics_channel dns domain
    events fs http http2 https inspector module net os path perf_hooks process punycode querystring readline repl stream
    string_decoder sys timers tls trace_events tty url util v8 vm wasi worker_threads zlib""".split()
)
RUBY = frozenset(
    """abbrev base64 benchmark bigdecimal bundler cgi continuation coverage csv date dbm debug delegate did_you_mean
    digest drb english erb error_highlight etc expect fcntl fiber fiddle fileutils find forwardable gdbm getoptlong io
    ipaddr irb json kconv logger matrix minitest mkmf monitor mutex_m net nkf objspace observer open-uri open3 openssl
    optionparser optparse ostruct pathname pp prettyprint prime prism pstore psych pty racc random rbconfig rdoc
    readline reline resolv resolv-replace rexml rinda ripper rss rubygems sdbm securerandom set shellwords singleton
    socket stringio strscan syslog tempfile test thread time timeout tmpdir tracer tsort un uri weakref webrick win32ole
    yaml zlib""".split()
)
