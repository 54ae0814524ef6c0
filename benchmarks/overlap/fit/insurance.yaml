openapi: 3.0.3
info: {title: Policy and Claims Core, version: '1.0'}
paths:
  /rpc/Address.Verify:
    post:
      description: Checks a postal address and returns its standardised form.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                line1: {type: string}
                town: {type: string}
                postcode: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  valid: {type: boolean}
                  formatted: {type: string}
  /rpc/Binder.CheckBreaches:
    post:
      description: Finds risks a coverholder wrote outside their delegated authority.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                binderRef: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  breaches:
                    type: array
                    items: {}
  /rpc/Claim.ApplyAverage:
    post:
      description: Scales down a settlement because the building was underinsured.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                claimRef: {type: string}
                rebuildCost: {type: number}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  payable: {type: number}
  /rpc/Docs.ExtractText:
    post:
      description: Reads the text out of a scanned document.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                fileRef: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  text: {type: string}
  /rpc/Docs.SendForSignature:
    post:
      description: Sends a document to the customer to sign electronically.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                documentRef: {type: string}
                signerEmail: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  requestRef: {type: string}
  /rpc/Party.Create:
    post:
      description: Adds a new customer with name, address and contact details.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                name: {type: string}
                email: {type: string}
                postalAddress: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  partyRef: {type: string}
  /rpc/Party.ScreenSanctions:
    post:
      description: Screens a name against sanctions and PEP lists.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                name: {type: string}
                dateOfBirth: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  hits:
                    type: array
                    items: {}
  /rpc/Premium.Refund:
    post:
      description: Returns all or part of a payment to the original method.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                paymentRef: {type: string}
                amount: {type: number}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  refundRef: {type: string}
  /rpc/Premium.SetUpDirectDebit:
    post:
      description: Sets up a direct debit mandate on the customer's bank account.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                partyRef: {type: string}
                iban: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  mandateRef: {type: string}
  /rpc/Recovery.NetOff:
    post:
      description: Nets knock-for-knock recoveries with another insurer for the month.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                insurer: {type: string}
                month: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  net: {type: number}
  /rpc/Reserve.Strengthen:
    post:
      description: Raises the case reserve on an injury claim following a new medical prognosis.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                claimRef: {type: string}
                headOfDamage: {type: string}
                amount: {type: number}
      responses:
        '200': {description: OK}
  /rpc/Treaty.CedeLoss:
    post:
      description: Splits a large loss across reinsurance layers and works out the reinstatement premium.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                claimRef: {type: string}
                treatyYear: {type: integer}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  layers:
                    type: array
                    items: {}
  /rpc/Vehicle.DecodeVin:
    post:
      description: Gives make, model and year for a VIN.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                vin: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  make: {type: string}
                  model: {type: string}
                  year: {type: integer}
