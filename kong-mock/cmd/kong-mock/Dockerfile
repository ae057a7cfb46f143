# A stand-in for Kong's image, built by `make image`. As there, the Admin API is on the
# container's loopback until KONG_ADMIN_LISTEN says otherwise.
FROM scratch
COPY kong-mock /kong-mock
USER 65532
EXPOSE 8001
STOPSIGNAL SIGQUIT
ENTRYPOINT ["/kong-mock"]
