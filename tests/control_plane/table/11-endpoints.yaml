# An endpoint counts if its slice has a port, and its condition `ready` is true.

- cases: [11-rolling]
  releases: [1.34]
  observed: There is always an endpoint.
  options: --event apply:$update
  holds: [services_stay_available]

- cases: [11-recreate]
  releases: [1.34]
  observed: There is none between the old pod and the new.
  options: --event apply:$update
  violated: [services_stay_available]

- cases: [11-drain-alone]
  releases: [1.34]
  observed: There is none until the replacement is Ready.
  options: --event drain:any
  violated: [services_stay_available]

- cases: [11-drain-budget]
  releases: [1.34]
  observed: There is always an endpoint.
  options: --event drain:any
  holds: [services_stay_available]

- cases: [11-port-named, 11-port-numbered, 11-port-sidecar]
  releases: [1.34]
  observed: The other pod is an endpoint.
  options: --event delete:Deployment/web
  set: unready_images=example.invalid/unready
  holds: [services_stay_available]

- cases: [11-port-lacking, 11-port-protocol, 11-unready]
  releases: [1.34]
  observed: The other pod is no endpoint.
  options: --event delete:Deployment/web
  set: unready_images=example.invalid/unready
  violated: [services_stay_available]

- cases: [11-unready-published]
  releases: [1.34]
  observed: The other pod is an endpoint, though it is not Ready.
  options: --event delete:Deployment/web
  set: unready_images=example.invalid/unready
  inconclusive: [services_stay_available]

- cases: [11-terminating]
  releases: [1.34]
  observed: The pod stops being an endpoint once it is terminating, though it is still Ready.
  options: --event delete:Deployment/web
  holds: [requests_reach_live_pods]
  violated: [services_stay_available]

- cases: [11-terminating-published]
  releases: [1.34]
  observed: The pod stays an endpoint for as long as it is terminating, so no sleep is long enough.
  options: --event delete:Deployment/web
  inconclusive: [requests_reach_live_pods]
