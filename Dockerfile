FROM mambaorg/micromamba:2.3.3 AS build
USER root
WORKDIR /src
RUN micromamba install --yes --name base --channel conda-forge make
COPY . .
RUN micromamba run --name base make static

FROM scratch
COPY --from=build /src/target/static/berth /berth
USER 65532:65532
EXPOSE 9000
ENTRYPOINT ["/berth"]
CMD ["serve", "--auth=token", "--listen=0.0.0.0:9000"]
