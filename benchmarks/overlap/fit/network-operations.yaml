openapi: 3.0.3
info: {title: NOC Automation, version: '1.0', description: 'Backbone and edge tooling, AS internal.'}
paths:
  /incidents:
    post:
      operationId: declare_incident
      summary: Open incident and page on-call
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                title: {type: string}
                sev: {type: integer}
                service: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  id: {type: string}
  /digs/{notice}/watcher:
    post:
      operationId: dig_watch
      summary: Decide if third-party roadworks need our engineer standing by
      parameters:
      - name: notice
        in: path
        required: true
        schema: {type: string}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                depth_m: {type: number}
                machine: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  attend: {type: boolean}
  /pops/refuel-order:
    post:
      operationId: refuel_order
      summary: Rank generator sites for the diesel truck in a blackout
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                region: {type: string}
                litres: {type: integer}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  sites:
                    type: array
                    items: {}
  /acl/{acl}/entries:
    post:
      operationId: add_ace
      summary: Add firewall rule
      parameters:
      - name: acl
        in: path
        required: true
        schema: {type: string}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                src_cidr: {type: string}
                proto: {type: string}
                port: {type: integer}
                action: {type: string}
      responses:
        '200': {description: OK}
  /ipam/prefixes/{id}/next:
    post:
      operationId: alloc_ip
      summary: Allocate next free IP
      parameters:
      - name: id
        in: path
        required: true
        schema: {type: string}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                hostname: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  address: {type: string}
  /silences:
    post:
      operationId: mute
      summary: Mute alerts for a window
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                matchers:
                  type: array
                  items: {}
                start: {type: string}
                end: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  id: {type: string}
  /tls/certs:
    post:
      operationId: issue_cert
      summary: Issue TLS cert
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                cn: {type: string}
                sans:
                  type: array
                  items: {}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  pem: {type: string}
                  not_after: {type: string}
  /fibre/{span}/locate-cut:
    post:
      operationId: locate_cut
      summary: Map OTDR distance to nearest manhole, allowing for slack loops
      parameters:
      - name: span
        in: path
        required: true
        schema: {type: string}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                otdr_m: {type: number}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  manhole: {type: string}
  /circuits/shared-duct:
    get:
      operationId: shared_duct
      summary: Where two supposedly diverse circuits share a trench
      parameters:
      - name: a
        in: query
        schema: {type: string}
      - name: b
        in: query
        schema: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  segments:
                    type: array
                    items: {}
  /vips/{vip}/members/{member}:
    delete:
      operationId: rm_member
      summary: Remove backend from LB pool
      parameters:
      - name: vip
        in: path
        required: true
        schema: {type: string}
      - name: member
        in: path
        required: true
        schema: {type: string}
      responses:
        '200': {description: OK}
  /dns/zones/{zone}/rr:
    post:
      operationId: add_rr
      summary: Add DNS record
      parameters:
      - name: zone
        in: path
        required: true
        schema: {type: string}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                name: {type: string}
                type: {type: string}
                ttl: {type: integer}
                rdata: {type: string}
      responses:
        '200': {description: OK}
  /transit/burst-plan:
    post:
      operationId: burst_plan
      summary: Spend remaining free 95th-percentile hours across upstreams
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                month: {type: string}
                gbps: {type: number}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  plan:
                    type: array
                    items: {}
  /oncall:
    get:
      operationId: who_is_oncall
      summary: Who is on call now
      parameters:
      - name: rota
        in: query
        schema: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  user: {type: string}
                  until: {type: string}
