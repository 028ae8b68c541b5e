# The course's dev container. It is built for the machine that opens it: x86-64, or ARM on a Mac.
FROM debian:13
COPY setup.sh /tmp/
RUN sh /tmp/setup.sh
ENV LANG=C.UTF-8
